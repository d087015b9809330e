package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// refusal says why a row's host would refuse any action on it, or is "" if it would not.
func refusal(host string, stale, readOnly bool) string {
	switch {
	case stale:
		return lang.T("{0} is out of reach. This is how it last was.", host)
	case readOnly:
		return lang.T("{0} accepts no actions.", host)
	}
	return ""
}

func sessionRefusal(s *board.Session) string { return refusal(s.Host, s.Stale, s.ReadOnly) }

func leftoverRefusal(l *board.Leftover) string { return refusal(l.Host, l.Stale, l.ReadOnly) }

// refused shows a refusal, and reports whether there is one.
func (m *model) refused(why string) bool {
	if why != "" {
		m.inform(why)
	}
	return why != ""
}

// reachable reports whether a jump or a resume can get to a session's machine.
func (m *model) reachable(s *board.Session) bool {
	if !s.Remote {
		return true
	}
	host := m.received.Host(s.Host)
	return !s.Stale && host != nil && !host.NoLogin
}

// acting makes a key explain itself, and do nothing more, if the selected session's host would refuse it.
func acting(run func(*model) tea.Cmd) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		if m.refused(sessionRefusal(m.list.selected())) {
			return nil
		}
		return run(m)
	}
}

func countHosts(b *board.Board, reach board.Reach) (count int) {
	for _, h := range b.Hosts {
		if h.Reach == reach {
			count++
		}
	}
	return count
}
