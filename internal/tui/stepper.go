package tui

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

// stepping is the question that the keys go to, if the selected prompt takes several picks.
func (m *model) stepping() *board.Choice {
	s := m.list.selected()
	if s == nil || s.State != board.Waiting || !display.Stepped(s.Prompt) || !s.Prompt.Answerable || s.Prompt.IsCut() || m.answered(s) {
		return nil
	}
	return &s.Prompt.Questions[m.aim.picking.At]
}

// picked is the options picked for that question.
func (a *aim) picked() []int {
	if a.picking.At < len(a.picking.Picks) {
		return a.picking.Picks[a.picking.At]
	}
	return nil
}

func (m *model) questionnaire() display.Questionnaire {
	whole := pane{width: m.width}
	return display.Questions(m.list.selected(), &m.aim.picking, storyWidth(whole.innerWidth()))
}

// mayStep applies the checks of an answer to one pick: its question must have been read, and the key be deliberate.
func (m *model) mayStep() bool {
	place := m.questionnaire().Places[m.aim.picking.At]
	switch {
	case !m.aim.whole && m.aim.read < place.End:
		m.readOn()
		return false
	case m.tab != overviewTab || place.End <= m.detail.top || place.Top >= m.detail.top+m.detail.height:
		m.showQuestion()
		m.inform(lang.T("Nothing was picked: this is the question that comes next."))
		return false
	}
	_, ok := m.deliberatelyAimedAt()
	return ok
}

func (m *model) pick(id string) tea.Cmd {
	q := m.stepping()
	option := slices.IndexFunc(q.Options, func(o board.Option) bool { return o.ID == id })
	if option < 0 {
		m.inform(lang.T("This takes a digit from 1 to {0}, or d to decline.", len(q.Options)))
		return nil
	}
	if !m.mayStep() {
		return nil
	}
	picked := m.aim.picked()
	switch at := slices.Index(picked, option); {
	case !q.Several:
		picked = []int{option}
	case at >= 0:
		picked = slices.Delete(picked, at, at+1)
	default:
		picked = slices.Sorted(slices.Values(append(picked, option)))
	}
	m.aim.picking.Picks = append(m.aim.picking.Picks[:m.aim.picking.At], picked)
	if q.Several {
		return nil
	}
	return m.stepOn()
}

// enterJumps is false in a question that takes several picks, once the user has begun to answer.
func (m *model) enterJumps() bool {
	if m.enterOpens() {
		return false
	}
	q := m.stepping()
	return q == nil || !q.Several || m.aim.picking.At == 0 && len(m.aim.picked()) == 0
}

func (m *model) enter() tea.Cmd {
	switch {
	case m.enterOpens():
		return m.openSubagent()
	case m.enterJumps():
		return m.jump()
	case len(m.aim.picked()) == 0:
		m.inform(lang.T("Pick at least one first."))
	case m.mayStep():
		return m.stepOn()
	}
	return nil
}

// stepOn goes to the next question, or sends all the picks after the last.
func (m *model) stepOn() tea.Cmd {
	s, picking := *m.list.selected(), &m.aim.picking
	if picking.At+1 < len(s.Prompt.Questions) {
		picking.At++
		m.showQuestion()
		return nil
	}
	words := make([]string, len(picking.Picks))
	for i, picks := range picking.Picks {
		ids := make([]string, len(picks))
		for at, option := range picks {
			ids[at] = s.Prompt.Questions[i].Options[option].ID
		}
		words[i] = strings.Join(ids, "+")
	}
	*picking = display.Picking{}
	return m.giveAnswer(s, strings.Join(words, " "))
}

func (m *model) stepBack() tea.Cmd {
	if picking := &m.aim.picking; m.stepping() != nil {
		picking.Picks, picking.At = picking.Picks[:picking.At], max(picking.At-1, 0)
		m.showQuestion()
	}
	return nil
}

func (m *model) showQuestion() {
	place := m.questionnaire().Places[m.aim.picking.At]
	if m.aim.read == place.Top-1 { // the line between two questions is blank
		m.aim.read++
	}
	m.tab = overviewTab
	m.detail.reveal(place.Top, place.End)
}

func (m *model) stepButtons(s *board.Session, q *board.Choice, early bool) []button {
	buttons := []button{{key: "1-" + strconv.Itoa(min(len(q.Options), 9)), meaning: lang.T("choose"), dimmed: early}}
	enter, at := button{key: "enter", meaning: lang.T("go there"), run: (*model).enter}, m.aim.picking.At
	if q.Several {
		buttons[0].meaning = lang.T("toggle")
	}
	if !m.enterJumps() {
		if enter.meaning, enter.dimmed = lang.T("next"), len(m.aim.picked()) == 0; at+1 == len(s.Prompt.Questions) {
			enter.meaning = lang.T("send")
		}
	}
	if buttons = append(buttons, enter); at > 0 {
		buttons = append(buttons, button{key: "backspace", meaning: lang.T("back"), run: (*model).stepBack})
	}
	return append(buttons, button{key: "d", meaning: lang.T("decline"), run: answering(board.Deny), dimmed: early})
}

// trackQuestion lets a click pick an option of the current question.
func (m *model) trackQuestion(p *pane, q *board.Choice) {
	area, sheet := p.inner(), m.questionnaire()
	for i, line := range sheet.Places[m.aim.picking.At].Options {
		if y := line - m.detail.top; y >= 0 && y < area.Dy() {
			m.onClick(area.Min.X, area.Min.Y+y, sheet.Lines[line].Width(), answering(q.Options[i].ID))
		}
	}
}
