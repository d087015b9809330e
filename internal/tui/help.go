package tui

import (
	"slices"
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

// help sets its sections in as many columns as fit. A screen of its own names its keys in its footer.
func (m *model) help(width int) []display.Line {
	const narrowestColumn = 58
	rule := display.Width(display.SideRule)
	columns := max((width+rule)/(narrowestColumn+rule), 1)
	width = (width+rule)/columns - rule
	var sections [][]display.Line
	for _, group := range keyGroups() {
		if slices.ContainsFunc(group.bindings, func(b binding) bool { return b.screens&boardScreen != 0 }) {
			sections = append(sections, glossary(group.title, keyLegend(group), width))
		}
	}
	sections = append(sections, glossary(lang.T("States"), stateLegend(), width), glossary(lang.T("Header"), headerLegend(), width),
		glossary(lang.T("Marks"), markLegend(), width), glossary(lang.T("Mouse"), m.mouseLegend(), width))
	return inColumns(sections, columns, width)
}

// inColumns deals whole sections out to columns of about the same height.
func inColumns(sections [][]display.Line, columns, width int) []display.Line {
	if columns == 1 {
		return display.Stack(sections...)
	}
	height := len(display.Stack(sections...)) / columns
	var first []display.Line
	for len(sections) > 0 && len(first)+len(sections[0])/2 <= height {
		first, sections = display.Stack(first, sections[0]), sections[1:]
	}
	return display.SideBySide(first, inColumns(sections, columns-1, width), width)
}

// keyLine is one line of the help: a binding, or two that are opposites.
type keyLine struct {
	main, others []string // the keys' labels
	help         string
}

func (g keyGroup) lines() (lines []keyLine) {
	for _, b := range g.bindings {
		if b.help != "" {
			lines = append(lines, keyLine{help: b.help})
		}
		line, labels := &lines[len(lines)-1], b.labels()
		line.main, line.others = append(line.main, labels[0]), append(line.others, labels[1:]...)
	}
	return lines
}

// keyLegend gives the other keys of an action where there is room. The manual has them all.
func keyLegend(group keyGroup) (entries []entry) {
	const widestTerm = 13
	for _, line := range group.lines() {
		term := display.Text(display.Accent, strings.Join(line.main, " "))
		if longer := term.Then(" ", display.Text(display.Faint, strings.Join(line.others, " "))); longer.Width() <= widestTerm {
			term = longer
		}
		entries = append(entries, entry{display.Line(nil).AddFitted(term, widestTerm), line.help})
	}
	return entries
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
		{status(board.Session{State: board.Idle, Reason: board.Asked}), lang.T("Idle; its last line is a question")},
		{status(board.Session{State: board.Idle, Reason: board.Interrupted}), lang.T("Idle after you denied or interrupted it")},
		{status(board.Session{State: board.Idle, Reason: board.Background}), lang.T("Idle, and a task of its own still runs")},
		{status(board.Session{State: board.Idle, Dormant: true}), lang.T("Idle for over a day")},
		{status(board.Session{State: board.Unknown}), lang.T("Alive, and nothing tells more")},
		{status(board.Session{State: board.Ended}), lang.T("Its process is gone, or moved on")},
	}
}

func headerLegend() []entry {
	return []entry{
		{display.Text(display.Plain, lang.T("today")), lang.T("All agents' cost since midnight, at API prices")},
		{display.Text(display.Plain, lang.T("{0}/h", "$4.62")), lang.T("Their cost in the last 60 minutes")},
		{display.Text(display.Plain, "5h 61%"), lang.T("How much of an agent's plan limit is used")},
	}
}

func markLegend() []entry {
	link := func(l board.Link) display.Line {
		return display.Text(display.Plain, lang.T("agent")).Add(display.Caution, display.LinkMark(l))
	}
	return []entry{
		{link(board.Inferred), display.LinkMeaning(board.Inferred)},
		{link(board.Ambiguous), display.LinkMeaning(board.Ambiguous)},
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
