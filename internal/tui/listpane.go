package tui

import (
	"image"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

func (m *model) listPane(p pane) []display.Line {
	m.labelList(&p)
	var layout display.Layout
	area := p.inner()
	headed := area.Dy() > 1
	if headed {
		m.targets = append(m.targets, target{
			area: image.Rect(area.Min.X, area.Min.Y, area.Max.X, area.Min.Y+1),
			click: func(at image.Point) tea.Cmd {
				m.clickHeading(&layout, at.X)
				return nil
			},
		})
		area.Min.Y++
	}
	m.listHeight = area.Dy()
	m.list.scrollInto(m.listHeight)
	m.targets = append(m.targets, target{area: area, click: m.clickRow, wheel: m.move})

	top, end := m.list.top, min(m.list.top+m.listHeight, len(m.list.rows))
	first, rows := m.rowsAround(top, end)
	layout = display.NewLayout(rows, p.innerWidth(), m.list.order.key().column)
	content := make([]display.Line, 0, area.Dy()+1)
	if headed {
		content = append(content, layout.Headings(m.list.order.mark()))
	}
	cursor := len(content) + m.list.cursor - top
	for i := top; i < end; i++ {
		content = append(content, layout.Line(&rows[i-first]))
	}
	p.status = overflow(top, len(m.list.rows)-end)
	m.labelDormant(&p)
	return p.draw(content, cursor)
}

// rowsAround writes the rows that the columns are fitted to: all of a usual list, and of a
// fleet's thousands the blocks on screen, so that a frame stays cheap and scrolling seldom moves a column.
func (m *model) rowsAround(top, end int) (first int, rows []display.Row) {
	const block = 100
	first = top / block * block
	sessions := m.list.rows[first:min((end/block+1)*block, len(m.list.rows))]
	rows = make([]display.Row, len(sessions))
	for i, s := range sessions {
		rows[i] = display.NewRow(s, &m.clock)
		if e, found := m.errands[keyOf(s)]; found {
			rows[i].SetStatus(e.status())
		}
	}
	return first, rows
}

// labelList writes on the list's border how it is filtered and sorted.
func (m *model) labelList(p *pane) {
	p.border, p.title = display.Rule, display.Text(display.Strong, lang.T("Sessions"))
	if m.board == nil {
		return
	}
	count := strconv.Itoa(len(m.list.rows))
	if m.list.filter != "" {
		count = lang.T("{0} of {1}", count, len(m.board.Sessions))
	}
	p.title = p.title.Space(1).Add(display.Faint, count)
	if m.list.filter != "" {
		p.title = p.title.Space(2).Add(display.Accent, "/"+m.list.filter)
	}
	if connecting := countHosts(m.board, board.Connecting); connecting > 0 {
		p.title = p.title.Space(2).Add(display.Muted, lang.N(connecting, "reaching {0} host…", "reaching {0} hosts…"))
	}
	if m.showEnded {
		p.corner = display.Text(display.Muted, lang.T("with ended"))
	}
	if hidden := len(m.received.Sessions) - len(m.board.Sessions); hidden > 0 {
		p.corner = p.corner.Then(" · ", display.Text(display.Muted, lang.T("{0} hidden", hidden)))
	} else if m.showHidden {
		p.corner = p.corner.Then(" · ", display.Text(display.Muted, lang.T("with hidden")))
	}
	key := display.Text(display.Muted, m.list.order.key().label)
	p.corner = p.corner.Then(" · ", display.Around(display.Faint, lang.T("by {0}", display.Slot), key).Add(display.Muted, " "+m.list.order.mark()))
}
