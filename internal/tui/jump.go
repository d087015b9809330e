package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/lang"
)

func (m *model) jump() tea.Cmd {
	if hasEnded(m) && m.list.selected().Resume != nil {
		m.inform(lang.T("This session has ended. R resumes it."))
		return nil
	}
	s, ok := m.aimedAt()
	if !ok {
		return nil
	}
	return m.travel(func() (control.Arrival, error) { return m.backend.Jump(m.ctx, s) })
}

func (m *model) resume() tea.Cmd {
	if !hasEnded(m) {
		m.inform(lang.T("This session has not ended. enter goes there."))
		return nil
	}
	s, ok := m.deliberatelyAimedAt()
	if !ok {
		return nil
	}
	return m.travel(func() (control.Arrival, error) { return m.backend.Resume(m.ctx, s) })
}

func hasEnded(m *model) bool { return m.list.selected().State == board.Ended }

// travel takes the user somewhere, unless they are on their way already.
func (m *model) travel(set func() (control.Arrival, error)) tea.Cmd {
	if m.jumping {
		m.inform(lang.T("Still on the way to the last session."))
		return nil
	}
	m.jumping = true
	return func() tea.Msg {
		arrival, err := set()
		return arrivedMsg{arrival, err}
	}
}

func (m *model) arrive(msg arrivedMsg) tea.Cmd {
	m.jumping = false
	if msg.err != nil {
		m.fail(msg.err)
		return nil
	}
	m.inform(msg.arrival.Message)
	switch {
	case msg.arrival.Attach != nil:
		return tea.ExecProcess(msg.arrival.Attach, m.attachEnded)
	case m.options.Popup:
		return m.quit()
	}
	return nil
}

func (m *model) attachEnded(err error) tea.Msg {
	switch {
	case err != nil:
		return failedMsg{fmt.Errorf("attach: %w", err)}
	case m.options.Popup:
		return tea.Quit()
	}
	return nil
}
