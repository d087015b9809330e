package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

const leftoversKey, endKey, endAllKey, keepKey, dormantKey = "L", "x", "A", "H", "z"

// leftovers is the state of their screen. Its rows are in the board's order, so keeping one moves nothing.
type leftovers struct {
	picker
	all []board.Leftover
	top int // the first row on screen
}

type keptMsg struct {
	leftover board.Leftover
	err      error
}

func (l *leftovers) selected() *board.Leftover {
	if len(l.all) == 0 {
		return nil
	}
	return &l.all[l.cursor]
}

func (m *model) receiveLeftovers(b *board.Board) {
	rows := make([]processID, len(b.Leftovers))
	for i := range b.Leftovers {
		rows[i] = identity(b.Leftovers[i].Root())
	}
	m.leftovers.all = b.Leftovers
	m.leftovers.arrange(rows, m.clock.Now)
}

func (m *model) moveLeftover(rows int) {
	m.withdraw()
	m.leftovers.moveBy(rows)
	m.page.top = 0
}

func (m *model) endLeftover() tea.Cmd {
	return m.kill(endKey, func() *warrant {
		switch l := m.leftovers.selected(); {
		case l == nil:
			m.inform(lang.T("There is no leftover to end."))
		case m.refused(leftoverRefusal(l)):
		case l.Kept:
			m.inform(lang.T("You keep this one. {0} offers it again.", keepKey))
		case m.settled(m.leftovers.jumpedAt):
			// One that was certain when the user chose it is spared if it no longer is.
			return &warrant{what: gist(l.Root()), doubt: l.Doubt, victims: []control.Victim{{Process: *l.Root(), Certain: l.Certain()}}, processes: l.Processes}
		}
		return nil
	})
}

func (m *model) certainLeftovers() []board.Leftover {
	return slices.DeleteFunc(slices.Clone(m.leftovers.all), func(l board.Leftover) bool { return !l.Certain() || leftoverRefusal(&l) != "" })
}

func (m *model) endCertainLeftovers() tea.Cmd {
	return m.kill(endAllKey, func() *warrant {
		certain := m.certainLeftovers()
		if len(certain) == 0 {
			m.inform(lang.T("No leftover is certain."))
			return nil
		}
		w := &warrant{what: lang.N(len(certain), "{0} certain leftover", "{0} certain leftovers"), victims: control.CertainVictims(&board.Board{Leftovers: certain})}
		var hosts []string
		for i := range certain {
			w.processes, hosts = append(w.processes, certain[i].Processes...), append(hosts, certain[i].Host)
		}
		if len(m.received.Hosts) > 0 {
			w.what += ": " + strings.Join(slices.Compact(hosts), ", ")
		}
		return w
	})
}

func (m *model) toggleKept() tea.Cmd {
	switch l := m.leftovers.selected(); {
	case l == nil, m.refused(leftoverRefusal(l)):
	case m.hasty:
		m.inform(tooFast())
	case m.settled(m.leftovers.jumpedAt):
		return func() tea.Msg {
			kept, err := m.backend.Keep(m.ctx, *l.Root(), !l.Kept)
			return keptMsg{kept, err}
		}
	}
	return nil
}

func (m *model) reportKept(msg keptMsg) {
	switch l := &msg.leftover; {
	case msg.err != nil:
		m.fail(msg.err)
	case l.Kept:
		m.succeed(lang.T("Kept {0}. It is not offered again.", gist(l.Root())))
	default:
		m.succeed(lang.T("Offered again: {0}.", gist(l.Root())))
	}
}

// selectDormant goes down the list and round, to the next session that has been idle for a day.
func (m *model) selectDormant() tea.Cmd {
	for step := range m.list.rows {
		if row := (m.list.cursor + step + 1) % len(m.list.rows); m.list.rows[row].Dormant {
			m.list.moveTo(row)
			m.inform(lang.T("{0} has been idle for over a day. x stops it.", display.Heading(m.list.rows[row])))
			return nil
		}
	}
	m.inform(lang.T("No session listed has been idle for a day."))
	return nil
}
