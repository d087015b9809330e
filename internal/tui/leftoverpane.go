package tui

import (
	"image"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

// leftoverLine says on the board what the leftovers hold.
func (m *model) leftoverLine() []display.Line {
	const lowestWindow = 10
	if m.board == nil || m.screen != boardScreen || m.height < lowestWindow {
		return nil
	}
	offered := m.board.Offered()
	if len(offered) == 0 {
		return nil
	}
	key := display.Line(nil).Space(len(hintGap)).Join(hint(leftoversKey, lang.T("review")))
	return []display.Line{display.Text(display.Caution, " ▲ "+display.LeftoversSummary(offered)).Cut(m.width - key.Width()).Join(key)}
}

// labelDormant says on the list's bottom edge what the sessions that have been idle for a day hold.
func (m *model) labelDormant(p *pane) {
	if summary := display.DormantSummary(m.board.Sessions); summary != "" && p.boxed() {
		p.buttons = display.Text(display.Muted, summary).Then(hintGap, hint(dormantKey, lang.T("select")))
		m.onClick(edgeMargin, p.y+p.height-1, p.buttons.Width(), (*model).selectDormant)
	}
}

func (m *model) leftoverPanes(whole pane) []display.Line {
	const listFrame, smallestSplit = 3, 10
	whole.border, whole.title = display.Rule, display.Text(display.Strong, lang.T("Leftovers"))
	if len(m.leftovers.all) == 0 {
		return m.noLeftovers(whole)
	}
	detailHeight := 0
	if whole.height >= smallestSplit {
		detailHeight = max(whole.height-listFrame-len(m.leftovers.all), whole.height/2)
	}
	upper, lower := whole.split(detailHeight)
	upper.border, upper.title = whole.border, whole.title
	return slices.Concat(m.leftoverList(upper), m.leftoverDetail(lower))
}

func (m *model) noLeftovers(p pane) []display.Line {
	heading, remark := lang.T("No leftovers"), lang.T("What a dead session leaves running appears here.")
	if m.received == nil || m.received.Leftovers == nil {
		heading, remark = lang.T("Leftovers are not known"), lang.T("The processes have not been read.")
	}
	lines := slices.Concat(display.Wrap(display.Accent, heading, p.innerWidth()), display.Wrap(display.Muted, remark, p.innerWidth()))
	return p.draw(centred(lines, p.innerWidth(), p.inner().Dy()), noCursor)
}

func (m *model) leftoverList(p pane) []display.Line {
	l, area := &m.leftovers, p.inner()
	p.title = p.title.Space(1).Add(display.Faint, strconv.Itoa(len(l.all)))
	if offered := m.received.Offered(); len(offered) > 0 {
		p.corner = display.Text(display.Muted, display.LeftoversSummary(offered)).Cut(p.width - p.title.Width() - 3*edgeMargin)
	}
	table := display.LeftoverTable(l.all, m.leftoverStatus, &m.clock, p.innerWidth())
	var content []display.Line
	if area.Dy() > 1 {
		content = append(content, table[0])
		area.Min.Y++
	}
	m.listHeight = area.Dy()
	l.top = max(min(l.top, l.cursor, len(l.all)-m.listHeight), l.cursor-m.listHeight+1, 0)
	p.status = overflow(l.top, len(l.all)-l.top-m.listHeight)
	m.targets = append(m.targets, target{area: area, wheel: m.moveLeftover, click: func(at image.Point) tea.Cmd {
		if row := l.top + at.Y; row < len(l.all) {
			m.moveLeftover(row - l.cursor)
		}
		return nil
	}})
	m.addButtons(&p, m.leftoverButtons())
	return p.draw(append(content, table[1+l.top:]...), len(content)+l.cursor-l.top)
}

func (m *model) leftoverDetail(p pane) []display.Line {
	if p.height == 0 {
		return nil
	}
	l := m.leftovers.selected()
	status := m.leftoverStatus(l)
	p.border = display.Rule
	p.title = display.Text(status.Role, status.Glyph+" ").Add(display.Strong, text.Line(l.Root().Command, noticeLimit))
	content := display.Stack(display.LeftoverFacts(l, p.innerWidth()), display.ProcessTree(l.Processes, &m.clock, p.innerWidth()))
	content = m.scrolled(&p, &m.page, content)
	return p.draw(content, noCursor)
}

func (m *model) leftoverButtons() (buttons []button) {
	switch l := m.leftovers.selected(); {
	case leftoverRefusal(l) != "":
	case l.Kept:
		buttons = []button{{key: keepKey, meaning: lang.T("offer it again"), run: (*model).toggleKept}}
	default:
		buttons = []button{
			{key: endKey, meaning: lang.T("end this one"), run: (*model).endLeftover},
			{key: keepKey, meaning: lang.T("keep it"), run: (*model).toggleKept},
		}
	}
	if certain := len(m.certainLeftovers()); certain > 0 {
		buttons = append(buttons, button{key: endAllKey, meaning: lang.T("end the {0} certain", certain), run: (*model).endCertainLeftovers})
	}
	return buttons
}
