package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

const endChildKey = "X"

// children is the cursor in the Processes tab.
type children struct {
	picker
	of     sessionKey
	places []display.PlacedProcess // nil unless the last frame showed them
}

// trackChildren lets a click select a process, and returns the cursor's line in the pane.
func (m *model) trackChildren(p *pane, s *board.Session) (cursor int) {
	c := &m.children
	if m.tab != processesTab || len(s.Processes) == 0 {
		return noCursor
	}
	if c.of != keyOf(s) {
		*c = children{of: keyOf(s)}
	}
	_, c.places = display.PlacedProcessTree(s.Processes, &m.clock, p.innerWidth())
	rows := make([]processID, len(c.places))
	for i, place := range c.places {
		rows[i] = identity(place.Process)
	}
	c.arrange(rows, m.clock.Now)
	m.targets = append(m.targets, target{area: p.inner(), click: func(at image.Point) tea.Cmd {
		for i, place := range c.places {
			if line := m.detail.top + at.Y; place.Line <= line && line < m.detail.total {
				c.moveBy(i - c.cursor)
			}
		}
		return nil
	}})
	return c.places[c.cursor].Line - m.detail.top
}

func (m *model) moveChild(rows int) {
	c := &m.children
	c.moveBy(rows)
	top, end := c.places[c.cursor].Line, m.detail.total
	if c.cursor+1 < len(c.places) {
		end = c.places[c.cursor+1].Line
	}
	if c.cursor == 0 { // with the headings
		top = 0
	}
	m.detail.reveal(top, end)
}

func (m *model) childButtons(s *board.Session) []button {
	choose := button{key: "J K", meaning: lang.T("select")}
	if m.screen == detailScreen {
		choose.key = "↑ ↓"
	}
	if sessionRefusal(s) != "" {
		return []button{choose}
	}
	return append([]button{choose, {key: endChildKey, meaning: lang.T("end this process"), run: (*model).endChild}}, m.sessionButtons(s)...)
}

func (m *model) endChild() tea.Cmd {
	return m.kill(endChildKey, func() *warrant {
		s, c := m.list.selected(), &m.children
		switch {
		case len(s.Processes) == 0:
			m.inform(lang.T("This session has no process to end."))
		case c.places == nil:
			m.screen = detailScreen
			m.showTab(processesTab)
		case m.settled(c.jumpedAt):
			if _, ok := m.aimedAt(); ok {
				child := c.places[c.cursor].Process
				return &warrant{what: gist(child), victims: []control.Victim{{Process: *child, ChildOf: s.ID}}, processes: board.Subtree(s.Processes, child.PID)}
			}
		}
		return nil
	})
}
