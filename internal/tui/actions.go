package tui

import (
	"fmt"
	"time"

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

// scroller is the scrolled view of the screen in front, or nil on the board, where the cursor moves instead.
func (m *model) scroller() *scroller {
	switch m.screen {
	case boardScreen:
		return nil
	case detailScreen, subagentScreen:
		return &m.detail
	default:
		return &m.page
	}
}

func (m *model) move(lines int) {
	switch {
	case m.screen == leftoversScreen:
		m.moveLeftover(lines)
		return
	case m.screen == terminalsScreen:
		m.terminals.moveBy(lines)
		return
	case m.screen != boardScreen && m.paging:
		m.pager.scroll(lines)
		return
	case m.screen != boardScreen && m.team.places != nil:
		m.moveInTeam(lines)
		return
	case m.screen == detailScreen && m.children.places != nil:
		m.moveChild(lines)
		return
	}
	if s := m.scroller(); s != nil {
		s.scroll(lines)
		return
	}
	m.withdraw()
	m.list.moveTo(m.list.cursor + max(min(lines, len(m.list.rows)), -len(m.list.rows)))
}

func (m *model) movePages(pages int) {
	if m.screen != boardScreen && m.paging {
		m.pager.scroll(pages * max(m.pager.height-1, 1))
		return
	}
	if s := m.scroller(); s != nil && m.screen&(leftoversScreen|terminalsScreen) == 0 {
		s.scroll(pages * max(s.height-1, 1))
		return
	}
	m.move(pages * max(m.listHeight-1, 1))
}

func (m *model) scrollDetail(direction int) {
	switch {
	case m.screen == leftoversScreen:
		m.page.scroll(direction * max(m.page.height/2, 1))
	case m.screen == terminalsScreen:
		m.terminals.raised -= direction * wheelLines
	case m.paging:
		m.pager.scroll(direction * max(m.pager.height/2, 1))
	case m.team.places != nil:
		m.moveInTeam(direction)
	case m.children.places != nil:
		m.moveChild(direction)
	default:
		m.detail.scroll(direction * max(m.detail.height/2, 1))
	}
}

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

func (m *model) startFilter() tea.Cmd {
	m.typing = true
	return nil
}

func (m *model) turnSort(step int) {
	keys := len(sortKeys())
	m.sortBy(order{index: (m.list.order.index + step + keys) % keys})
}

func (m *model) reverseSort() tea.Cmd {
	m.sortBy(order{m.list.order.index, !m.list.order.reversed})
	return nil
}

func (m *model) sortBy(o order) {
	m.list.order = o
	m.list.arrange(m.board, time.Time{})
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
	return func() tea.Msg {
		if err := m.backend.MarkSeen(s); err != nil {
			return failedMsg{fmt.Errorf("mark as seen: %w", err)}
		}
		return nil
	}
}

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

// escape clears the filter, or else closes a popup.
func (m *model) escape() tea.Cmd {
	if m.list.filter == "" && m.options.Popup {
		return m.quit()
	}
	m.setFilter("")
	return nil
}
