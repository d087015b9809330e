package tui

import (
	"image"

	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

// pane is a box as wide as the window.
type pane struct {
	y, width, height int

	border          display.Role
	title, corner   display.Line // the two ends of its top edge
	buttons, status display.Line // the two ends of its bottom edge
}

const (
	paneMargin = 2 // the border and a space, on each side
	edgeMargin = 3 // a corner, a dash and a space, before a title
)

// boxed is false in a window so low that the borders would crowd out the content.
func (p *pane) boxed() bool { return p.height >= 4 }

func (p *pane) innerWidth() int { return max(p.width-2*paneMargin, 1) }

// inner is the area of the content.
func (p *pane) inner() image.Rectangle {
	edge := 0
	if p.boxed() {
		edge = 1
	}
	return image.Rect(paneMargin, p.y+edge, paneMargin+p.innerWidth(), p.y+p.height-edge)
}

func (p *pane) split(lowerHeight int) (upper, lower pane) {
	upper = pane{y: p.y, width: p.width, height: p.height - lowerHeight}
	return upper, pane{y: p.y + upper.height, width: p.width, height: lowerHeight}
}

const noCursor = -1

// draw boxes the content, and highlights the line at cursor.
func (p *pane) draw(content []display.Line, cursor int) []display.Line {
	lines := make([]display.Line, 0, p.height)
	if p.boxed() {
		lines = append(lines, p.edge("╭", p.title, p.corner, "╮"))
	}
	side := display.Text(p.border, "│")
	for i := range p.inner().Dy() {
		text := display.At(content, i)
		line := make(display.Line, 0, len(text)+5).Join(side)
		if i == cursor {
			line = line.Add(display.Accent, "▌").AddFitted(text, p.innerWidth()).Space(1)
			line[len(side):].Select()
		} else {
			line = line.Space(1).AddFitted(text, p.innerWidth()).Space(1)
		}
		lines = append(lines, line.Join(side))
	}
	if p.boxed() {
		lines = append(lines, p.edge("╰", p.buttons, p.status, "╯"))
	}
	return lines
}

func (p *pane) edge(start string, left, right display.Line, end string) display.Line {
	room := p.width - 4 // two corners, each with a dash
	right = spaced(right.Cut(room - 2))
	left = spaced(left.Cut(room - right.Width() - 3))
	return display.Text(p.border, start+"─").Join(left).
		Repeat(p.border, "─", room-left.Width()-right.Width()).
		Join(right).Add(p.border, "─"+end)
}

func spaced(label display.Line) display.Line {
	if len(label) == 0 {
		return nil
	}
	return display.Line(nil).Space(1).Join(label).Space(1)
}

// scroller is a window onto more lines than fit.
type scroller struct {
	top           int
	height, total int // as last drawn
}

func (s *scroller) scroll(lines int) {
	s.top = max(min(s.top+min(lines, s.total), s.total-s.height), 0)
}

// reveal scrolls as little as it takes to show some lines, or else the first of them.
func (s *scroller) reveal(top, end int) { s.top = min(max(s.top, end-s.height), top) }

// scrolled returns content from where s shows it, and lets the wheel move it.
func (m *model) scrolled(p *pane, s *scroller, content []display.Line) []display.Line {
	s.height, s.total = p.inner().Dy(), len(content)
	s.scroll(0)
	p.status = overflow(s.top, s.total-s.top-s.height)
	m.targets = append(m.targets, target{area: p.inner(), wheel: func(direction int) { s.scroll(direction * wheelLines) }})
	return content[s.top:]
}

// overflow says how many lines are out of sight.
func overflow(above, below int) display.Line {
	var line display.Line
	if above > 0 {
		line = display.Text(display.Muted, "↑ "+lang.T("{0} more", above))
	}
	if below > 0 {
		line = line.Then("  ", display.Text(display.Muted, "↓ "+lang.T("{0} more", below)))
	}
	return line
}
