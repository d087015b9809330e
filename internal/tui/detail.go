package tui

import (
	"strconv"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
)

func (m *model) detailPane(p pane) []display.Line {
	s := m.list.selected()
	if p.height == 0 {
		return nil
	}
	status := display.StatusOf(s)
	p.border = display.Rule
	if s.State == board.Waiting {
		p.border = display.Caution
	}
	p.title = display.Text(status.Role, status.Glyph+" ").Add(display.Strong, display.Heading(s))
	m.addTabs(&p, s)
	r := room{width: p.innerWidth(), height: p.inner().Dy(), clock: &m.clock}
	if m.stepping() != nil {
		r.picking = &m.aim.picking
	}
	content := m.scrolled(&p, &m.detail, tabs()[m.tab].content(s, r))
	cursor := m.trackChildren(&p, s)
	m.trackPrompt(&p, s)
	if e, found := m.errands[keyOf(s)]; found {
		p.buttons = e.status().Line()
	} else if m.form == nil && !m.typing {
		if m.children.places != nil {
			m.addButtons(&p, m.childButtons(s))
		} else {
			m.addButtons(&p, m.sessionButtons(s))
		}
	}
	return p.draw(content, cursor)
}

// addTabs puts the tabs on the pane's border, or only the current one if all would crowd out the title.
func (m *model) addTabs(p *pane, s *board.Session) {
	const titleRoom, gap = 22, " "
	var (
		labels []display.Line
		strip  display.Line
	)
	for i, t := range tabs() {
		label := t.name
		if t.count != nil && t.count(s) > 0 {
			label += " " + strconv.Itoa(t.count(s))
		}
		role := display.Faint
		if i == m.tab {
			role = display.Accent
		}
		labels = append(labels, display.Text(role, " "+label+" "))
		if i == m.tab {
			labels[i].Select()
		}
		strip = strip.Then(gap, labels[i])
	}
	if !p.boxed() {
		return
	}
	if strip.Width()+titleRoom > p.width {
		p.corner = labels[m.tab]
		m.onClick(p.width-edgeMargin-p.corner.Width(), p.y, p.corner.Width(), with((*model).turnTab, 1))
		return
	}
	p.corner = strip
	x := p.width - edgeMargin - strip.Width()
	for i, label := range labels {
		m.onClick(x, p.y, label.Width(), with((*model).showTab, i))
		x += label.Width() + len(gap)
	}
}
