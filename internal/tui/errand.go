package tui

import (
	"fmt"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

type sessionKey struct{ host, id string }

func keyOf(s *board.Session) sessionKey { return sessionKey{s.Host, s.ID} }

// verb is an action in the words of the row, and of the footer when it is over.
type verb struct{ doing, done string }

// errand is an action on a session. A session has one at a time, and many sessions may have one at once.
type errand struct {
	verb    verb
	prompt  string // the id of the prompt that it answers, if it does
	message string // that it sends, if it does
	result  string // what to say if it succeeds
	over    bool   // it has succeeded, and the board still shows the prompt
}

func (e errand) underWay() bool { return e.verb != verb{} && !e.over }

func (e errand) status() display.Status {
	if e.over {
		return display.Status{Glyph: "✓", Word: e.verb.done, Role: display.Busy}
	}
	return display.Status{Glyph: "◌", Word: e.verb.doing, Role: display.Fresh}
}

type errandMsg struct {
	session sessionKey
	heading string
	err     error
}

// dispatch runs an action, which may take seconds, while the board goes on.
func (m *model) dispatch(s *board.Session, e errand, act func() error) tea.Cmd {
	msg := errandMsg{session: keyOf(s), heading: display.Called(s)}
	m.errands[msg.session] = e
	return func() tea.Msg {
		msg.err = act()
		return msg
	}
}

func (m *model) finish(msg errandMsg) tea.Cmd {
	e := m.errands[msg.session]
	delete(m.errands, msg.session)
	if msg.err != nil {
		if e.message != "" {
			m.giveBack(msg.session, e.message)
			msg.err = fmt.Errorf("%w %s", msg.err, lang.T("(m opens your message again)"))
		}
		m.leaving = false // or the user would never learn of it
		m.fail(fmt.Errorf("%s: %w", msg.heading, msg.err))
		return nil
	}
	if e.over = true; e.prompt != "" {
		m.errands[msg.session] = e
		m.forgetAnswered()
	}
	if !m.notice.isFailure() { // another session's, which must not be swept away unread
		m.succeed(msg.heading + ": " + e.result)
	}
	if m.leaving {
		return m.quit()
	}
	return nil
}

// forgetAnswered drops the answers whose prompts have left the board.
func (m *model) forgetAnswered() {
	maps.DeleteFunc(m.errands, func(key sessionKey, e errand) bool {
		return e.over && !slices.ContainsFunc(m.board.Sessions, func(s board.Session) bool {
			return keyOf(&s) == key && s.Prompt != nil && s.Prompt.ID == e.prompt
		})
	})
}

// quit first lets the errands end: one that is cut short may leave half its keys in a pane.
func (m *model) quit() tea.Cmd {
	if m.kills.underWay != nil {
		m.leaving = true
		m.inform(lang.T("Still ending processes; the board closes when that is done. ctrl+c closes it now."))
		return nil
	}
	for _, e := range m.errands {
		if e.underWay() {
			m.leaving = true
			m.inform(lang.T("Still {0}; the board closes when that is done. ctrl+c closes it now.", e.verb.doing))
			return nil
		}
	}
	return tea.Quit
}
