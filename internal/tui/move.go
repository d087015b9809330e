package tui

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
