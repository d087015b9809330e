package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

func answering(option string) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd { return m.answer(option) }
}

// choose answers with the digit that was just pressed.
func (m *model) choose() tea.Cmd { return m.answer(m.lastStroke.name) }

func (m *model) answer(option string) tea.Cmd {
	if option != board.Deny && m.stepping() != nil {
		return m.pick(option)
	}
	selected := m.list.selected()
	if reason := m.whyNot(selected, option); reason != "" {
		m.inform(reason)
		return nil
	}
	// To say no, one need not have read to the end.
	if option != board.Deny && !m.aim.whole {
		m.readOn()
		return nil
	}
	s, ok := m.deliberatelyAimedAt()
	if !ok {
		return nil
	}
	return m.giveAnswer(s, option)
}

func (m *model) giveAnswer(s board.Session, option string) tea.Cmd {
	cmd := m.dispatch(&s, answerErrand(s.Prompt, option), func() error { return m.backend.Answer(m.ctx, s, option) })
	m.screen = boardScreen
	m.selectNextWait()
	return cmd
}

// whyNot says why an option does not answer a session's prompt, or "".
func (m *model) whyNot(s *board.Session, option string) string {
	p := s.Prompt
	switch {
	case s.State != board.Waiting && len(m.openWaits()) > 0:
		return lang.T("This session asks nothing. w selects the longest wait.")
	case s.State != board.Waiting:
		return lang.T("This session asks nothing.")
	case p == nil || !p.Answerable:
		return lang.T("This one cannot be answered from the board. enter goes there.")
	case m.answered(s):
		return lang.T("You have answered this one.")
	case option == board.Deny:
		return ""
	case p.IsCut():
		return lang.T("This is too long to be shown whole here. enter goes there.")
	case len(p.Options) == 0:
		return lang.T("Its options are not known here. enter goes there, and d declines.")
	case optionAt(p, option) >= 0:
		return ""
	case optionAt(p, board.Allow) >= 0:
		return lang.T("This takes a to allow, or d to deny.")
	}
	return lang.T("This takes a digit from 1 to {0}, or d to decline.", len(p.Options))
}

func optionAt(p *board.Prompt, id string) int {
	return slices.IndexFunc(p.Options, func(o board.Option) bool { return o.ID == id })
}

func answerErrand(p *board.Prompt, option string) errand {
	switch option {
	case board.Allow:
		return errand{verb: verb{lang.T("allowing"), lang.T("allowed")}, prompt: p.ID, result: display.Answered(p, option)}
	case board.Deny:
		return errand{verb: verb{lang.T("denying"), lang.T("denied")}, prompt: p.ID, result: display.Answered(p, option)}
	}
	e := errand{verb: verb{lang.T("answering"), lang.T("answered")}, prompt: p.ID, result: display.Answered(p, option)}
	if at := optionAt(p, option); at >= 0 {
		e.result = lang.T("answered {0}", p.Options[at].Label)
	}
	return e
}

// readOn brings up the first part of the prompt that has not been on screen.
func (m *model) readOn() {
	if m.screen == detailScreen && m.tab == overviewTab {
		m.detail.top = m.aim.read
		if m.detail.height > 1 { // one line stays, to read on from
			m.detail.top = max(m.aim.read-1, 0)
		}
	} else {
		m.screen = detailScreen
		m.showTab(overviewTab)
	}
	m.inform(lang.T("Not answered yet: you had not seen all of it."))
}

func (m *model) answered(s *board.Session) bool {
	return s.Prompt != nil && s.Prompt.ID != "" && m.errands[keyOf(s)].prompt == s.Prompt.ID
}

func (m *model) isOpenWait(s *board.Session) bool {
	return s.NeedsUser() && !m.answered(s)
}

// openWaits lists the waits that the user has not answered, the longest first, whatever the filter.
func (m *model) openWaits() []*board.Session {
	if m.board == nil {
		return nil
	}
	waits := slices.DeleteFunc(matching(m.board.Sessions, ""), func(s *board.Session) bool { return !m.isOpenWait(s) })
	slices.SortFunc(waits, board.Compare)
	return waits
}

// selectNextWait goes down the list and round, so that a wait that was passed over comes last.
func (m *model) selectNextWait() {
	for step := 1; step < len(m.list.rows); step++ {
		if row := (m.list.cursor + step) % len(m.list.rows); m.isOpenWait(m.list.rows[row]) {
			m.list.moveTo(row)
			m.list.jumpedAt = m.clock.Now
			m.showTab(overviewTab)
			return
		}
	}
}

func (m *model) waitsElsewhere() bool {
	waits := m.openWaits()
	return len(waits) > 0 && waits[0] != m.list.selected()
}

func (m *model) selectLongestWait() (found bool) {
	waits := m.openWaits()
	if len(waits) == 0 {
		m.inform(lang.T("Nothing waits for you."))
		return false
	}
	if !slices.Contains(m.list.rows, waits[0]) {
		m.setFilter("")
	}
	m.list.moveTo(slices.Index(m.list.rows, waits[0]))
	m.showTab(overviewTab)
	return true
}

func (m *model) showLongestWait() tea.Cmd {
	m.selectLongestWait()
	return nil
}

func (m *model) jumpToLongestWait() tea.Cmd {
	if !m.selectLongestWait() {
		return nil
	}
	return m.jump()
}
