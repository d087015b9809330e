package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

// confirmTime is how long the second press of stop may take.
const confirmTime = 4 * time.Second

// alive reports whether the selected session is live, and tells the user if it is not.
func (m *model) alive() bool {
	ended := m.list.selected().State == board.Ended
	if ended {
		m.inform(lang.T("This session has ended."))
	}
	return !ended
}

func (m *model) interrupt() tea.Cmd {
	if !m.alive() {
		return nil
	}
	s, ok := m.deliberatelyAimedAt()
	if !ok {
		return nil
	}
	e := errand{verb: verb{doing: lang.T("breaking in")}, result: lang.T("interrupted")}
	return m.dispatch(&s, e, func() error { return m.backend.Interrupt(m.ctx, s) })
}

func (m *model) stop() tea.Cmd {
	if !m.alive() {
		return nil
	}
	// A second press that comes as fast as a held key's only asks again.
	if asked := m.stopAsked; m.hasty || !asked.Equal(m.previousStroke) || m.clock.Now.Sub(asked).Abs() > confirmTime {
		if s, ok := m.aimedAt(); ok {
			m.stopAsked = m.clock.Now
			m.notify(display.Attention, "?", lang.T("Stop {0}? Pause, then press x again.", display.Called(&s)), confirmTime)
		}
		return nil
	}
	s, ok := m.deliberatelyAimedAt()
	if !ok {
		return nil
	}
	m.stopAsked = time.Time{}
	e := errand{verb: verb{doing: lang.T("stopping")}, result: lang.T("stopped")}
	return m.dispatch(&s, e, func() error { return m.backend.Stop(m.ctx, s) })
}

func (m *model) hide() tea.Cmd {
	s, ok := m.deliberatelyAimedAt()
	if !ok {
		return nil
	}
	e := errand{verb: verb{doing: lang.T("hiding")}, result: lang.T("hidden until it does something new; . lists the hidden ones")}
	if s.Hidden {
		e = errand{verb: verb{doing: lang.T("unhiding")}, result: lang.T("back on the board")}
	}
	return m.dispatch(&s, e, func() error { return m.backend.Hide(s, !s.Hidden) })
}

func (m *model) toggleHidden() tea.Cmd {
	m.showHidden = !m.showHidden
	if m.received != nil {
		m.board = m.withoutHidden(m.received)
		m.list.arrange(m.board, time.Time{})
	}
	return nil
}

func (m *model) withoutHidden(b *board.Board) *board.Board {
	return b.Filter(func(s *board.Session) bool { return m.showHidden || !s.Hidden })
}
