package demo

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

// Records makes up what lies behind the samples: their stories, their panes and their cost.
type Records struct {
	board func() *board.Board // with the ended sessions
}

// RecordsAt returns the records of Board(now).
func RecordsAt(now time.Time) Records {
	return Records{func() *board.Board { return boardAt(now, now, true, &deeds{}) }}
}

func (r Records) story(ref board.StoryRef) ([]board.Entry, error) {
	s, err := r.board().Find(ref.Agent + ":" + ref.Session)
	if err == nil && ref.Subagent != "" {
		s, err = board.FindSubagent(ref.Subagent, s)
	}
	if err != nil || s.Transcript == "" {
		return nil, control.ErrNoStory
	}
	return storyOf(s), nil
}

// Story returns all of a sample's story, which is short, as one page.
func (r Records) Story(_ context.Context, ref board.StoryRef, query board.StoryQuery) (board.Story, error) {
	entries, err := r.story(ref)
	return board.Story{Entries: slices.DeleteFunc(entries, func(e board.Entry) bool { return !query.Part.Has(&e) }), Fresh: true}, err
}

// Files returns what a sample's story changed.
func (r Records) Files(_ context.Context, ref board.StoryRef) (files []board.FileChange, err error) {
	entries, err := r.story(ref)
	for _, e := range slices.Backward(entries) {
		if e.Call == nil {
			continue
		}
		for _, change := range e.Call.Files {
			at := slices.IndexFunc(files, func(f board.FileChange) bool { return f.Path == change.Path })
			if at < 0 {
				at, files = len(files), append(files, board.FileChange{Path: change.Path, At: e.At})
			}
			f := &files[at]
			f.Change, f.Added, f.Removed, f.Edits = change.Change, f.Added+change.Added, f.Removed+change.Removed, f.Edits+1
		}
	}
	return files, err
}

// Todo returns a sample's to-do list.
func (Records) Todo(_ context.Context, s *board.Session) (items []board.TodoItem, err error) {
	for i, item := range scriptOf(s.Title).todo {
		status := board.TodoPending
		if i < s.Todo.Done {
			status = board.TodoCompleted
		} else if i == s.Todo.Done {
			status = board.TodoInProgress
		}
		items = append(items, board.TodoItem{Text: item, Status: status})
	}
	return items, nil
}

// Team returns what passed between a sample and its subagents.
func (Records) Team(_ context.Context, s *board.Session) (board.Team, error) {
	team := board.Team{Capacity: new(6), Delegations: map[string]board.Delegation{}}
	var add func(goal string, subagents []board.Subagent)
	add = func(goal string, subagents []board.Subagent) {
		for i := range subagents {
			sub, script := &subagents[i], scriptOf(subagents[i].Task)
			d := board.Delegation{Goal: goal, Result: script.result, Messages: []board.Entry{{Kind: board.EntryMessage, From: board.Parent, Text: script.asked}}}
			if d.Result != "" {
				d.Messages = append(d.Messages, board.Entry{Kind: board.EntryMessage, To: board.Parent, Text: d.Result})
			}
			team.Delegations[sub.ID] = d
			add(script.asked, sub.Subagents)
		}
	}
	add(s.LastPrompt+scriptOf(s.Title).asked, s.Subagents)
	return team, nil
}

// storyOf plays a sample's script, and ends it with what the board shows.
func storyOf(s *board.Session) []board.Entry {
	script := scriptOf(s.Title)
	entries := slices.Concat(script.earlier, []board.Entry{told(s.LastPrompt + script.asked)}, script.steps)
	if reply := s.LastReply + script.result; reply != "" {
		entries = append(entries, said(reply))
	}
	if s.State == board.Working || s.State == board.Waiting && s.Reason == board.Permission {
		if tool, what, found := strings.Cut(s.LastAction, ": "); found {
			last := call(tool, what)
			if last.Call.Status = board.CallRunning; tool == "Bash" || tool == "Shell" {
				last.Call.Command = what
			}
			entries = append(entries, last)
		}
	}
	end := s.Since
	if s.SubagentOf != "" {
		end = s.LastActive
	}
	step := max(end.Sub(s.StartedAt), time.Minute) / time.Duration(len(entries))
	for i := range entries {
		entries[i].Key, entries[i].At = fmt.Sprint(i), s.StartedAt.Add(time.Duration(i)*step)
	}
	return entries
}

// Spending returns a month of working weeks, in which today goes on as the samples work.
func (r Records) Spending(context.Context) (*board.Spending, error) {
	b, today := r.board(), map[string]float64{}
	spending := &board.Spending{At: b.At, LastHour: costing(4.62)}
	var all, before float64
	for i := range b.Sessions {
		if s := &b.Sessions[i]; s.Usage != nil && !s.Dormant {
			today[s.Agent], all = today[s.Agent]+s.Usage.Cost(), all+s.Usage.Cost()
		}
	}
	spending.Today = costing(all)
	midnight := time.Date(b.At.Year(), b.At.Month(), b.At.Day(), 0, 0, 0, 0, b.At.Location())
	for ago := board.SpendingDays - 1; ago > 0; ago-- {
		start, usd := midnight.AddDate(0, 0, -ago), 12+float64(ago*37%23)+float64(ago*13%10)/10
		if day := start.Weekday(); day == time.Saturday || day == time.Sunday {
			usd = float64(ago % 3 * 2)
		}
		spending.Days, before = append(spending.Days, board.DaySpending{Start: start, Usage: costing(usd)}), before+usd
	}
	spending.Days = append(spending.Days, board.DaySpending{Start: midnight, Usage: spending.Today})
	shares := []float64{0.58, 0.24, 0.09, 0.06, 0.03}
	for i, agent := range []string{"claude", "codex", "gemini", "opencode", "copilot"} {
		spending.Agents = append(spending.Agents, board.AgentSpending{Agent: agent, Today: costing(today[agent]), Recent: costing(today[agent] + before*shares[i])})
	}
	return spending, nil
}

func limits(start time.Time) []board.Limit {
	const hours5, week = 5 * time.Hour, 7 * 24 * time.Hour
	limit := func(agent string, length time.Duration, used float64, left time.Duration) board.Limit {
		return board.Limit{Host: host, Agent: agent, Length: length, UsedPercent: used, ResetsAt: start.Add(left).Truncate(time.Hour), SeenAt: start}
	}
	return []board.Limit{limit("claude", hours5, 61, 3*time.Hour), limit("claude", week, 38, 80*time.Hour), limit("codex", week, 22, 130*time.Hour)}
}
