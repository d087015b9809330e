package display

import (
	"io"
	"slices"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

const sectionIndent = 2

func section(heading string, lines []Line) []Line {
	if len(lines) == 0 {
		return nil
	}
	return append([]Line{Text(Accent, heading)}, Hang(Line(nil).Space(sectionIndent), lines)...)
}

// Overview prints a session on a screen or two. The last turns are the end of d.Timeline.
func Overview(w io.Writer, s *board.Session, d *board.Depth, o Options) error {
	const answerLines = 20
	clock, v := &Clock{Now: o.Now}, ViewOf(s, o.Now, narrower(o.Width, sectionIndent))
	v.Lines = answerLines
	turns := section(lang.T("Last turns"), v.Timeline(lastTurns(s, d.Timeline)))
	if len(turns) == 0 {
		turns = section(lang.T("Conversation"), Conversation(s, v.Width))
	}
	team, _ := v.Team(s, board.Team{Capacity: d.Team.Capacity})
	status := StatusOf(s)
	if s.SubagentOf != "" {
		status = subagentStatus(&board.Subagent{State: s.State, Outcome: board.Outcome(s.Reason)})
	}
	return o.print(w, Stack(
		WrapAfter(status.Line().Space(2), Strong, Heading(s), o.Width),
		section(lang.T("Prompt"), Prompt(s, v.Width)),
		section(lang.T("Session"), AllFacts(s, clock, v.Width)),
		section(lang.T("Goal"), v.first(wrapKnown(Plain, d.Goal, v.Width))),
		section(lang.T("To do"), TodoList(d.Todo, v.Width)),
		turns,
		section(lang.T("Final answer"), v.first(wrapKnown(Plain, d.Answer, v.Width))),
		section(lang.T("Subagents"), team),
		section(lang.T("Processes"), Processes(s, clock, v.Width)),
		section(lang.T("Evidence"), Evidence(s, clock, v.Width)),
	))
}

// lastTurns begins the entries at a prompt, and cuts their texts, which a pipe would otherwise get whole.
func lastTurns(s *board.Session, entries []board.Entry) []board.Entry {
	const cells = 200
	first := slices.IndexFunc(entries, func(e board.Entry) bool { return e.Kind == board.EntryPrompt })
	entries = slices.Clone(entries[max(first, 0):])
	if first < 0 && len(entries) > 0 && s.LastPrompt != "" { // a long turn
		entries = slices.Insert(entries, 0, board.Entry{Kind: board.EntryPrompt, Text: s.LastPrompt}, board.Entry{Kind: board.EntryNotice, Text: ellipsis})
	}
	for i := range entries {
		entries[i].Text = Text(Plain, cellText(entries[i].Text)).Cut(cells).String()
	}
	return entries
}

// InDepth prints some parts of a session, and returns the names of those that are empty. A single part gets no heading.
func InDepth(w io.Writer, s *board.Session, d *board.Depth, parts board.Parts, o Options) (empty []string, err error) {
	const outputLines = 5
	type part struct {
		wanted        bool
		heading, name string
		draw          func(StoryView) []Line
	}
	wanted := slices.DeleteFunc([]part{
		{parts.Conversation, lang.T("Conversation"), "conversation", func(v StoryView) []Line { return v.Conversation(d.Conversation) }},
		{parts.Timeline, lang.T("Timeline"), "timeline", func(v StoryView) []Line { return v.Timeline(d.Timeline) }},
		{parts.Commands, lang.T("Commands"), "commands", func(v StoryView) []Line {
			if v.Width > 0 {
				v.Lines = outputLines
			}
			return v.Commands(d.Commands)
		}},
		{parts.Files, lang.T("Files"), "changed files", func(v StoryView) []Line { return Files(d.Files, s.Cwd, &Clock{Now: o.Now}, v.Width) }},
		{parts.Todo, lang.T("To do"), "to-do list", func(v StoryView) []Line { return TodoList(d.Todo, v.Width) }},
		{parts.Subagents, lang.T("Subagents"), "subagents", func(v StoryView) []Line {
			lines, _ := v.Team(s, d.Team)
			return lines
		}},
		{parts.Answer, lang.T("Final answer"), "final answer", func(v StoryView) []Line { return wrapKnown(Plain, d.Answer, v.Width) }},
	}, func(p part) bool { return !p.wanted })

	blocks := make([][]Line, len(wanted))
	for i, p := range wanted {
		if len(wanted) == 1 {
			blocks[i] = p.draw(ViewOf(s, o.Now, o.Width))
		} else {
			blocks[i] = section(p.heading, p.draw(ViewOf(s, o.Now, narrower(o.Width, sectionIndent))))
		}
		if len(blocks[i]) == 0 {
			empty = append(empty, p.name)
		}
	}
	return empty, o.print(w, Stack(blocks...))
}
