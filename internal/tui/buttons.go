package tui

import (
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

// button is a key and its meaning on a pane's bottom edge. A click runs it, if it has an action.
type button struct {
	key, meaning string
	run          func(*model) tea.Cmd
	dimmed       bool // it would do nothing yet
}

// addButtons puts as many buttons as fit on the pane's bottom edge.
func (m *model) addButtons(p *pane, buttons []button) {
	for _, b := range buttons {
		label := display.Text(display.Accent, b.key).Add(display.Plain, " "+b.meaning)
		if b.dimmed {
			label = display.Text(display.Faint, b.key+" "+b.meaning)
		}
		longer := p.buttons.Then(hintGap, label)
		if !p.boxed() || longer.Width()+p.status.Width()+2*edgeMargin+3 > p.width {
			return
		}
		if p.buttons = longer; b.run != nil {
			m.onClick(edgeMargin+longer.Width()-label.Width(), p.y+p.height-1, label.Width(), b.run)
		}
	}
}

// keysUnderPrompt repeats the answer keys below a prompt that is far from the pane's bottom edge.
func (m *model) keysUnderPrompt(p *pane, s *board.Session, promptLines int) []display.Line {
	const far = 12 // lines
	area, width := p.inner(), storyWidth(p.innerWidth())
	if area.Dy()-promptLines < far {
		return nil
	}
	if e, found := m.errands[keyOf(s)]; found {
		return []display.Line{e.status().Line()}
	}
	var line display.Line
	if m.inForm() || m.typing {
		return []display.Line{line}
	}
	// This frame shows all of the prompt unless it is scrolled, and the keys depend on that.
	m.aim.saw(m.detail.top, promptLines, promptLines, width, m.clock.Now)
	y := promptLines + 1 - m.detail.top
	for _, b := range m.sessionButtons(s) {
		label := display.Text(display.Badge, " "+b.key+" ").Add(display.Plain, " "+b.meaning)
		if b.dimmed {
			label = display.Text(display.Faint, label.String())
		}
		longer := line.Then(hintGap, label)
		if longer.Width() > width {
			break
		}
		if line = longer; b.run != nil && y >= 0 {
			m.onClick(area.Min.X+line.Width()-label.Width(), area.Min.Y+y, label.Width(), b.run)
		}
	}
	return []display.Line{line}
}

// sessionButtons are what there is to do about a session as it is now.
func (m *model) sessionButtons(s *board.Session) []button {
	if sessionRefusal(s) != "" {
		return nil
	}
	message := button{key: "m", meaning: lang.T("message"), run: (*model).compose}
	if m.drafts[keyOf(s)] != "" {
		message.meaning = lang.T("your draft")
	}
	name, hide := button{key: "n", meaning: lang.As("verb", "name"), run: (*model).rename}, button{key: "H", meaning: lang.T("hide"), run: (*model).hide}
	if s.Hidden {
		hide.meaning = lang.T("unhide")
	}
	stop := button{key: "x", meaning: lang.T("stop"), run: (*model).stop}
	switch s.State {
	case board.Waiting:
		if q := m.stepping(); q != nil {
			return m.stepButtons(s, q, m.early())
		}
		buttons := m.answerButtons(s)
		if s.Reason == board.Error { // it asks nothing, and goes on when it is told to
			buttons = []button{message, hide}
		}
		if !m.reachable(s) {
			return buttons
		}
		return append(buttons, button{key: "enter", meaning: goThere(s), run: (*model).jump})
	case board.Working:
		if s.Run != nil {
			return []button{stop, name}
		}
		return []button{message, {key: "i", meaning: lang.T("interrupt"), run: (*model).interrupt}, stop, name}
	case board.Ended:
		var again []button
		if s.Run.Retryable() {
			again = append(again, button{key: retryKey, meaning: lang.T("retry"), run: (*model).retry})
		}
		if s.Resume != nil && m.reachable(s) {
			again = append(again, button{key: "R", meaning: lang.T("resume"), run: (*model).resume})
		}
		return append(again, name, hide)
	default:
		return []button{message, stop, name, hide}
	}
}

func takesOneKey(p *board.Prompt) bool { return p.Answerable && len(p.Options) > 0 && !p.IsCut() }

func goThere(s *board.Session) string {
	if s.Reason == board.Error || s.Prompt != nil && takesOneKey(s.Prompt) {
		return lang.T("go there")
	}
	return lang.T("answer it there")
}

// early reports whether an answer would do nothing yet, and books a frame for when it will.
func (m *model) early() bool {
	early := !m.aim.ready(m.clock.Now)
	if early {
		m.clock.ChangesAt(m.aim.readyAt)
	}
	return early
}

func (m *model) answerButtons(s *board.Session) []button {
	p := s.Prompt
	if p == nil || !p.Answerable {
		return nil
	}
	early := m.early()
	yes := button{key: "a", meaning: lang.T("allow once"), run: answering(board.Allow), dimmed: early}
	no := button{key: "d", meaning: lang.T("deny"), run: answering(board.Deny), dimmed: early}
	switch {
	case optionAt(p, board.Allow) < 0:
		yes.key, yes.meaning, yes.run, no.meaning = "1-"+strconv.Itoa(min(len(p.Options), 9)), lang.T("choose"), nil, lang.T("decline")
	case s.Reason == board.Plan:
		yes.meaning, no.meaning = lang.T("approve"), lang.T("reject")
	}
	if !takesOneKey(p) {
		return []button{no}
	}
	if !m.aim.whole {
		yes.meaning, yes.dimmed, yes.run = lang.T("read on"), false, func(m *model) tea.Cmd {
			m.readOn()
			return nil
		}
	}
	return []button{yes, no}
}

// trackPrompt notes which of the prompt's lines the pane shows, and lets a click choose an option.
func (m *model) trackPrompt(p *pane, s *board.Session) {
	if m.tab != overviewTab || s.Prompt == nil || p.width < 2*paneMargin {
		return
	}
	width, area := storyWidth(p.innerWidth()), p.inner()
	top, end, line := m.detail.top, m.detail.top+area.Dy(), len(display.Prompt(s, width))
	m.aim.saw(top, end, line, width, m.clock.Now)
	// Beside the answers, "more" must mean more of the prompt.
	if p.status = overflow(top, line-end); end >= line && end < m.detail.total {
		p.status = p.status.Then("  ", display.Text(display.Faint, "↓ "+lang.T("facts")))
	}

	if display.Stepped(s.Prompt) {
		if q := m.stepping(); q != nil {
			m.trackQuestion(p, q)
		}
		return
	}
	choices := display.Choices(s, width)
	for i := len(choices) - 1; i >= 0; i-- { // they are the prompt's last lines
		line -= len(choices[i])
		if line >= top && line < end {
			m.onClick(area.Min.X, area.Min.Y+line-top, choices[i][0].Width(), answering(s.Prompt.Options[i].ID))
		}
	}
}
