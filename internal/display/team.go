package display

import (
	"cmp"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// TeamCounts is one line: "3 started · 1 running · 2 finished · room for 4 at once".
func TeamCounts(s *board.Session, capacity *int) Line {
	c := board.CountTeam(s.Subagents)
	line := Text(Muted, dotted(lang.T("{0} started", c.Started), lang.T("{0} running", c.Running), lang.T("{0} finished", c.Finished)))
	if capacity != nil {
		line = line.Then(" · ", Text(Muted, lang.T("room for {0} at once", *capacity)))
	}
	return line
}

// PlacedSubagent is a subagent opened as a session, and its first line in a tree.
type PlacedSubagent struct {
	*board.Session
	Line int
}

// Team shows the subagents as a tree, with what team tells of each, and where each is in it, from the top.
// With no Delegations, each has only its task and its figures.
func (v StoryView) Team(s *board.Session, team board.Team) (lines []Line, places []PlacedSubagent) {
	if len(s.Subagents) == 0 {
		return nil, nil
	}
	lines = []Line{TeamCounts(s, team.Capacity)}
	var draw func(parent *board.Session, trunk, goal string)
	draw = func(parent *board.Session, trunk, goal string) {
		for i := range parent.Subagents {
			sub := &parent.Subagents[i]
			opened, d := parent.Open(sub), team.Delegations[sub.ID]
			if d.Goal == goal { // it stands above, with the one before
				d.Goal = ""
			}
			goal = cmp.Or(d.Goal, goal)
			branch, below := fork(trunk, i == len(parent.Subagents)-1)
			places = append(places, PlacedSubagent{opened, len(lines)})
			width := narrower(v.Width, Width(branch))
			beside := below + "  "
			if len(sub.Subagents) > 0 {
				beside = below + "│ "
			}
			head := WrapAfter(subagentStatus(sub).Line().Space(2), Strong, cellText(dotted(sub.Name, sub.Task)), width)
			lines = append(lines, Text(Rule, branch).Join(head[0]))
			for _, line := range head[1:] {
				lines = append(lines, Text(Rule, beside).Space(line[0].cells-2).Join(line[1:]))
			}
			for _, line := range append(subagentFacts(sub, narrower(width, 2)), v.Delegation(d, narrower(width, 2))...) {
				lines = append(lines, Text(Rule, beside).Join(line))
			}
			draw(opened, below, "")
		}
	}
	draw(s, "", "")
	return lines, places
}

func subagentFacts(sub *board.Subagent, width int) []Line {
	var tokens, took string
	if sub.Usage != nil {
		tokens = lang.T("{0} tokens", totalTokens(sub.Usage))
	}
	if sub.State == board.Ended && !sub.StartedAt.IsZero() {
		took = Took(sub.LastActive.Sub(sub.StartedAt))
	}
	return Wrap(Faint, dotted(sub.Model, tokens, Cost(sub.Usage), took, sub.ID), width)
}

// Delegation shows a subagent's goal, and the messages between it and the others.
func (v StoryView) Delegation(d board.Delegation, width int) (lines []Line) {
	add := func(label string, role Role, words string) {
		if lead := Line(nil).AddFitted(Text(Faint, label), max(len("problem "), Width(label)+1)); words != "" {
			lines = append(lines, Hang(lead, v.first(Wrap(role, words, narrower(width, lead.Width()))))...)
		}
	}
	add(lang.T("part of"), Muted, d.Goal)
	for i := range d.Messages {
		e := &d.Messages[i]
		switch {
		case e.From == board.Parent:
			add(lang.T("task"), Muted, messageText(e))
		case e.To == board.Parent && d.Result != "" && i == len(d.Messages)-1:
			add(lang.T("result"), Plain, d.Result)
		case e.To == board.Parent:
			add(lang.T("said"), Muted, messageText(e))
		case e.From != "":
			add(lang.T("heard"), Muted, e.From+": "+messageText(e))
		default:
			add(lang.T("told"), Muted, e.To+": "+messageText(e))
		}
	}
	add(lang.T("problem"), Danger, d.Problem)
	return lines
}
