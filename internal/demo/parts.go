package demo

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// Home is the samples' home folder.
const Home = "/home/user"

func pane(session string, window, id int) *board.Terminal {
	return &board.Terminal{
		Kind: "tmux", Server: "default", Address: "/tmp/tmux-1000/default", Pane: "%" + strconv.Itoa(id),
		Location: session + ":" + strconv.Itoa(window) + ".0", TTY: "/dev/pts/" + strconv.Itoa(id),
	}
}

func permission(text, detail string) *board.Prompt {
	return &board.Prompt{Text: text, Detail: detail, Answerable: true, Options: []board.Option{{ID: board.Allow, Label: "Yes"}, {ID: board.Deny, Label: "No"}}}
}

// question takes each choice as "label: what it means".
func question(text string, choices ...string) *board.Prompt {
	p := &board.Prompt{Text: text, Detail: strings.Join(choices, "\n"), Answerable: true}
	for i, choice := range choices {
		label, _, _ := strings.Cut(choice, ": ")
		p.Options = append(p.Options, board.Option{ID: strconv.Itoa(i + 1), Label: label})
	}
	p.Questions = []board.Choice{{Text: text, Options: p.Options}}
	return p
}

func lastQuestions() *board.Prompt {
	when := question("When should the tests run?", "On every push: About 4 minutes", "Nightly: Failures are found later")
	where := question("In which browsers?", "Chromium: Installed already", "Firefox: 90M more", "WebKit: Closest to an iPhone")
	where.Questions[0].Several = true
	return &board.Prompt{
		Text: when.Text + "\n" + where.Text, Detail: when.Detail + "\n" + where.Detail, Answerable: true,
		Questions: append(when.Questions, where.Questions...),
	}
}

// usage splits a total in the proportions of a long session, where nearly all is read from the cache.
func usage(tokens int64, usd float64) *board.Usage {
	u := &board.Usage{Input: tokens / 200, CacheWrite: tokens / 25, Output: tokens / 80, CostUSD: &usd}
	u.CacheRead = tokens - u.Total()
	return u
}

func window(percent int, size int64) *board.Context {
	return &board.Context{Used: size * int64(percent) / 100, Window: size, Percent: percent}
}

func megabytes(n int64) *int64 { return new(n << 20) }

func process(pid, parent int, command string, cpu float64, memory int64, ports ...int) board.Process {
	return board.Process{PID: pid, PPID: parent, Command: command, CPUPercent: &cpu, RSSBytes: *megabytes(memory), Ports: append([]int{}, ports...)}
}

// complete fills in what follows from the rest of a sample.
func complete(s *board.Session) {
	none := board.Known("")
	s.Setup = s.Setup.Over(board.Setup{Gateway: none, Relay: none, Home: none, Harness: none, Mode: none})
	s.Host, s.Cwd, s.Link = host, Home+"/src/"+s.Project, cmp.Or(s.Link, board.Exact)
	if s.LastActive.IsZero() {
		s.LastActive = s.Since
	}
	if s.Subagents == nil {
		s.Subagents = []board.Subagent{}
	}
	if s.Prompt != nil {
		s.Prompt.ID = strconv.FormatInt(s.Since.Unix(), 16)
	}
	s.Ports = []int{}
	for i, p := range s.Processes {
		s.Processes[i].StartedAt = s.Since
		s.Ports = append(s.Ports, p.Ports...)
	}
	if s.Link != board.Ambiguous {
		describeAgent(s)
	}
	s.Evidence = evidence(s)
	describeSubagents(s, s.Subagents, s.Since)
	if s.State != board.Working {
		s.Health = nil
	}
	if c := s.Context; c != nil && c.Percent >= board.FullWarning && s.State != board.Ended {
		full := board.Concern{Kind: board.ContextFull, Level: board.Warning, Count: c.Percent}
		if c.Percent >= board.FullCritical {
			full.Level = board.Critical
		}
		s.Health = append(s.Health, full)
	}
}

func describeSubagents(s *board.Session, subagents []board.Subagent, end time.Time) {
	for i := range subagents {
		sub := &subagents[i]
		sub.Model, sub.Transcript = s.Model, s.Transcript
		if sub.Name == "Explore" {
			sub.Model = "claude-haiku-4-5"
		}
		sub.StartedAt = end.Add(-time.Duration(len(subagents)-i) * 4 * time.Minute)
		sub.LastActive = sub.StartedAt.Add(time.Duration(70+40*i) * time.Second)
		describeSubagents(s, sub.Subagents, end)
	}
}

func describeAgent(s *board.Session) {
	id := strings.TrimPrefix(s.ID, s.Agent+":")
	s.Transcript = Home + "/." + s.Agent + "/sessions/" + id + ".jsonl"
	switch s.Agent {
	case "codex":
		s.Model, s.Transcript = cmp.Or(s.Model, "gpt-5.5"), Home+"/.codex/sessions/rollout-"+id+".jsonl"
		s.Resume = &board.Command{Args: []string{"codex", "resume", id}, Dir: s.Cwd}
	case "claude":
		s.Model = cmp.Or(s.Model, "claude-opus-5-6")
		s.Transcript = Home + "/.claude/projects/" + strings.ReplaceAll(s.Cwd, "/", "-") + "/" + id + ".jsonl"
		s.Resume = &board.Command{Args: []string{"claude", "--resume", id}, Dir: s.Cwd}
	}
}

func evidence(s *board.Session) []board.Evidence {
	source, pid := "session file", strconv.Itoa(s.PID)
	if s.Agent == "codex" {
		source = "daemon"
	}
	status := "status is " + string(s.State) + " (" + string(s.Reason) + ")"
	link := board.Evidence{Topic: board.AboutProcess, Source: source, Saw: "names pid " + pid + ", and its start time matches"}
	switch {
	case s.State == board.Ended:
		return []board.Evidence{{Topic: board.AboutState, Source: "processes", Saw: "its process is gone", At: s.Since, Decided: true}}
	case s.Link == board.Ambiguous:
		return []board.Evidence{{Topic: board.AboutProcess, Source: "processes", Saw: "two transcripts in its folder fit pid " + pid + ", so neither was taken"}}
	case s.Link == board.Inferred:
		link.Source, link.Saw = "processes", "pid "+pid+" is the only agent in this folder"
	case s.PID == 0:
		link.Saw = "holds the thread, and no client is attached"
	}
	all := []board.Evidence{
		{Topic: board.AboutState, Source: source, Saw: status, At: s.Since, Decided: true},
		{Topic: board.AboutState, Source: "transcript", Saw: "the last tool call is " + s.LastAction, At: s.LastActive},
		link,
	}
	if t := s.Terminal; t != nil {
		all = append(all, board.Evidence{Topic: board.AboutTerminal, Source: t.Kind, Saw: "pane " + t.Pane + " has the agent's terminal, " + t.TTY})
	}
	return all
}
