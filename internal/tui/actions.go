package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/lang"
)

type (
	arrivedMsg struct {
		arrival control.Arrival
		err     error
	}
	failedMsg struct{ err error }
)

func (m *model) turnTab(step int) {
	first, last := m.tabRange()
	count := last - first + 1
	m.showTab(first + (m.tab-first+step+count)%count)
}

func (m *model) showTab(tab int) { m.tab, m.detail.top = tab, 0 }

// togglePage opens a screen, or goes back to the board if it is open already.
func (m *model) togglePage(page screen) {
	if m.screen == page {
		page = boardScreen
	}
	m.screen, m.typing, m.page.top = page, false, 0
}

func (m *model) toggleEnded() tea.Cmd {
	m.showEnded = !m.showEnded
	m.backend.ShowEnded(m.showEnded)
	return nil
}

func (m *model) suspend() tea.Cmd {
	if !m.suspendable {
		m.inform(lang.T("There is no shell here to suspend to."))
		return nil
	}
	return tea.Suspend
}

// open shows the selected session at full height, or the subagent under the detail's cursor.
func (m *model) open() tea.Cmd {
	if m.team.places != nil {
		return m.openSubagent()
	}
	return m.openDetail()
}

// openTab shows a tab at full height.
func openTab(tab int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		m.showTab(tab)
		if m.screen != boardScreen {
			return nil
		}
		return m.openDetail()
	}
}

func (m *model) openDetail() tea.Cmd {
	s, ok := m.aimedAt()
	if !ok {
		return nil
	}
	m.screen, m.typing = detailScreen, false
	return m.markSeen(s)
}

// turningTab is the action of a key that turns the tabs. To read them is to have seen the session's result.
func turningTab(step int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		m.turnTab(step)
		if s := m.list.selected(); s != nil && s.Unseen && !justNow(m.list.jumpedAt, m.clock.Now) {
			return m.markSeen(*s)
		}
		return nil
	}
}

func (m *model) markSeen(s board.Session) tea.Cmd {
	return func() tea.Msg {
		if err := m.backend.MarkSeen(s); err != nil {
			return failedMsg{fmt.Errorf("mark as seen: %w", err)}
		}
		return nil
	}
}

// escape clears the filter, or else closes a popup.
func (m *model) escape() tea.Cmd {
	if m.list.filter == "" && m.options.Popup {
		return m.quit()
	}
	m.setFilter("")
	return nil
}
