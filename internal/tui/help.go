package tui

import (
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

// entry is a term and its meaning.
type entry struct {
	term    display.Line
	meaning string
}

func (m *model) help(width int) []display.Line {
	const keysWidth, narrowestLegend = 68, 50
	legend := func(width int) []display.Line {
		return display.Stack(glossary(lang.T("States"), stateLegend(), width), glossary(lang.T("Marks"), markLegend(), width), glossary(lang.T("Mouse"), m.mouseLegend(), width))
	}
	beside := width - keysWidth - display.Width(display.SideRule)
	if beside < narrowestLegend {
		return display.Stack(glossary(lang.T("Keys"), m.keyLegend(), width), legend(width))
	}
	return display.SideBySide(glossary(lang.T("Keys"), m.keyLegend(), keysWidth), legend(beside), keysWidth)
}

func glossary(title string, entries []entry, width int) []display.Line {
	termWidth := 0
	for _, e := range entries {
		termWidth = max(termWidth, e.term.Width())
	}
	var lines []display.Line
	for _, e := range entries {
		lines = append(lines, display.WrapAfter(display.Line(nil).AddFitted(e.term, termWidth+2), display.Muted, e.meaning, width)...)
	}
	return titled(title, lines)
}

func (m *model) keyLegend() []entry {
	var entries []entry
	for _, b := range m.bindings {
		labels := b.labels()
		term := display.Text(display.Accent, labels[0]).Then(" ", display.Text(display.Faint, strings.Join(labels[1:], " ")))
		entries = append(entries, entry{term, b.help})
	}
	return entries
}

func (b *binding) labels() []string {
	if b.label != "" {
		return []string{b.label}
	}
	labels := make([]string, len(b.keys))
	for i, key := range b.keys {
		labels[i] = keyLabel(key)
	}
	return labels
}

func stateLegend() []entry {
	status := func(s board.Session) display.Line { return display.StatusOf(&s).Line() }
	return []entry{
		{status(board.Session{State: board.Waiting}), lang.T("Needs you; the word says what for")},
		{status(board.Session{State: board.Waiting, Reason: board.Error}), lang.T("Stopped by a failure or a limit")},
		{status(board.Session{State: board.Idle, Unseen: true}), lang.T("Finished since you last looked")},
		{status(board.Session{State: board.Working}), lang.T("A turn is under way")},
		{status(board.Session{State: board.Idle}), lang.T("Alive, and the turn is over")},
		{status(board.Session{State: board.Idle, Dormant: true}), lang.T("Idle for over a day")},
		{status(board.Session{State: board.Unknown}), lang.T("Alive, and nothing tells more")},
		{status(board.Session{State: board.Ended}), lang.T("Its process is gone, or moved on")},
	}
}

func markLegend() []entry {
	link := func(l board.Link) display.Line {
		return display.Text(display.Plain, lang.T("agent")).Add(display.Caution, display.LinkMark(l))
	}
	return []entry{
		{link(board.Inferred), lang.T("Its transcript was inferred")},
		{link(board.Ambiguous), lang.T("Several transcripts fit its process")},
		{display.ApprovalsOffMark().Add(display.Plain, " "+lang.T("title")), lang.T("Its approvals are off")},
		{display.HealthMark(board.Warning).Space(1).Join(display.HealthMark(board.Critical)), lang.T("Silent, failing or nearly full; ▲ is worse")},
		{display.Text(display.Plain, lang.T("detached")), lang.T("It runs without a terminal")},
		{display.Text(display.Plain, "$1.20+"), lang.T("Some of its tokens have no price")},
		{display.Text(display.Plain, "2/5"), lang.T("To-do items done")},
		{display.Text(display.Place, ":5173"), lang.T("A port that it listens on")},
	}
}

func (m *model) mouseLegend() []entry {
	if !m.options.Mouse {
		return nil
	}
	return []entry{
		{display.Text(display.Accent, lang.T("click")), lang.T("Select, sort, answer or press a key")},
		{display.Text(display.Accent, lang.T("double click")), lang.T("Go to the session's terminal")},
		{display.Text(display.Accent, lang.T("wheel")), lang.T("Scroll the pane under the pointer")},
	}
}
