package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

func (m *model) detailPane(p pane) []display.Line {
	s := m.opened()
	if p.height == 0 {
		return nil
	}
	status := display.StatusOf(s)
	p.border = display.Rule
	if s.State == board.Waiting {
		p.border = display.Caution
	}
	p.title = display.Text(status.Role, status.Glyph+" ").Add(display.Strong, display.Heading(s))
	if m.screen == subagentScreen {
		p.title = display.Text(display.Faint, strings.Repeat("↳", len(m.team.trail))+" ").Join(p.title)
	}
	m.addTabs(&p, s)
	whose := display.Text(display.Faint, s.Agent).Then(" · ", display.Text(display.Place, s.Project))
	if p.title.Width()+whose.Width()+p.corner.Width()+4*edgeMargin <= p.width {
		p.title = p.title.Then("  ", whose)
	}
	content, cursor := tabs()[m.tab].draw(m, &p, s)
	m.trackPrompt(&p, s)
	if e, found := m.errands[keyOf(s)]; found {
		p.buttons = e.status().Line()
	} else if !m.inForm() && !m.typing {
		m.addButtons(&p, m.detailButtons(s))
	}
	if m.screen == subagentScreen {
		p.buttons = p.buttons.Then(hintGap, subagentFacts(s))
	}
	return p.draw(content, cursor)
}

func (m *model) detailButtons(s *board.Session) (buttons []button) {
	if m.children.places != nil {
		return m.childButtons(s)
	}
	if m.team.places != nil {
		buttons = m.teamButtons()
	}
	if m.screen == subagentScreen {
		return buttons
	}
	return append(buttons, slices.DeleteFunc(m.sessionButtons(s), func(b button) bool { return b.key == "enter" && m.enterOpens() })...)
}

func subagentFacts(s *board.Session) display.Line {
	line := display.Text(display.Muted, lang.T("subagent")).Then(" · ", display.Text(display.Muted, cmp.Or(lang.Term(s.Reason), lang.Term(s.State))))
	if line = line.Then(" · ", display.Text(display.Muted, s.Model)); s.Usage != nil {
		line = line.Then(" · ", display.Text(display.Muted, lang.T("{0} tokens", display.Tokens(s.Usage.Total()))))
	}
	return line.Then(" · ", display.Text(display.Muted, display.Cost(s.Usage)))
}

// addTabs puts on the pane's border the tabs that leave room for the title. If that is not all,
// they come in fixed groups, so that a click does not move the one under the pointer.
func (m *model) addTabs(p *pane, s *board.Session) {
	const titleRoom, arrows = 24, 4
	if !p.boxed() {
		return
	}
	labels := make([]display.Line, evidenceTab+1)
	for i, t := range tabs() {
		name := t.name
		if t.count != nil && t.count(s) > 0 {
			name += " " + strconv.Itoa(t.count(s))
		}
		if labels[i] = display.Text(display.Faint, " "+name+" "); i == m.tab {
			labels[i] = display.Text(display.Accent, " "+name+" ").Select()
		}
	}
	first, last := m.tabRange()
	from, to := first, first-1
	for to < m.tab {
		from, to = to+1, to+1
		for to < last && slices.Concat(labels[from:to+2]...).Width() <= p.width-titleRoom-2*edgeMargin-arrows {
			to++
		}
	}
	if from > first { // a click on an arrow shows the tab that it stands for
		from--
		labels[from] = display.Text(display.Muted, "‹")
	}
	if to < last {
		to++
		labels[to] = display.Text(display.Muted, "›")
	}
	p.corner = slices.Concat(labels[from : to+1]...)
	x := p.width - edgeMargin - p.corner.Width()
	for i := from; i <= to; i++ {
		m.onClick(x, p.y, labels[i].Width(), with((*model).showTab, i))
		x += labels[i].Width()
	}
}
