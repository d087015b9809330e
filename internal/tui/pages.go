package tui

import (
	"slices"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

func (m *model) pagePane(p pane, title string, content []display.Line) []display.Line {
	p.border, p.title = display.Rule, display.Text(display.Strong, title)
	content = m.scrolled(&p, &m.page, content)
	return p.draw(content, noCursor)
}

// problemLine shows the first problem, and how to read them all.
func (m *model) problemLine() []display.Line {
	if m.board == nil || len(m.board.Problems) == 0 || m.screen == problemsScreen {
		return nil
	}
	first, meaning := m.board.Problems[0], lang.T("details")
	if count := len(m.board.Problems); count > 1 {
		meaning = lang.T("all {0} problems", count)
	}
	summary := display.Text(display.Danger, " ! "+m.board.Origin(first)+": ").Join(display.Wrap(display.Muted, first.Message, 0)[0])
	return []display.Line{display.Spread(summary, spaced(hint(problemsKey, meaning)), m.width)}
}

func (m *model) problems(width int) []display.Line {
	b := m.board
	if b == nil {
		b = &board.Board{}
	}
	var lines []display.Line
	for _, p := range b.Problems {
		lines = append(lines, display.WrapAfter(display.Text(display.Danger, "! "+b.Origin(p)+": "), display.Plain, p.Message, width)...)
	}
	return display.Stack(orElse(lines, lang.T("Nothing is wrong."), width), lookedIn(b, width))
}

func lookedIn(b *board.Board, width int) []display.Line {
	return titled(lang.T("Where flocktop looked"), display.PlaceList(display.Gathered(b.Places), width))
}

func titled(title string, lines []display.Line) []display.Line {
	if len(lines) == 0 {
		return nil
	}
	return slices.Insert(lines, 0, display.Text(display.Strong, title))
}

// emptyPane stands in for the list when it has no rows, and says why.
func (m *model) emptyPane(p pane) []display.Line {
	const widest = 84
	m.labelList(&p)
	width := min(p.innerWidth(), widest)
	var lines []display.Line
	switch {
	case m.board == nil:
		lines = display.Wrap(display.Faint, lang.T("Looking for sessions…"), width)
	case len(m.board.Sessions) > 0:
		lines = display.Stack(display.Wrap(display.Strong, lang.T("No session matches the filter."), width), []display.Line{hint("esc", lang.T("clears it"))})
	case len(m.received.Sessions) > 0:
		lines = display.Stack(display.Wrap(display.Strong, lang.T("Every session is hidden."), width), []display.Line{hint(".", lang.T("lists them"))})
	default:
		lines = display.Stack(
			slices.Concat(
				display.Wrap(display.Accent, lang.T("No agent sessions"), width),
				display.Wrap(display.Muted, lang.T("Start an agent in any terminal and it appears here by itself."), width),
				display.Wrap(display.Muted, lang.T("To see the board with sample data, run: flocktop demo"), width)),
			lookedIn(m.board, width))
	}
	content := centred(lines, p.innerWidth(), p.inner().Dy())
	p.status = overflow(0, len(content)-p.inner().Dy())
	return p.draw(content, noCursor)
}

// centred moves a block to the middle of an area, a little above the centre.
func centred(block []display.Line, width, height int) []display.Line {
	widest := 0
	for _, line := range block {
		widest = max(widest, line.Width())
	}
	above := make([]display.Line, max(height-len(block), 0)*2/5)
	return slices.Concat(above, display.Hang(display.Line(nil).Space((width-widest)/2), block))
}
