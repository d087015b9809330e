package tui

import (
	"strconv"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
)

// tab is one view of the selected session.
type tab struct {
	name    string
	count   func(*board.Session) int // shown beside the name; may be nil
	content func(s *board.Session, clock *display.Clock, width int) []display.Line
}

func tabs() []tab {
	return []tab{
		{"Overview", nil, overview},
		{"Subagents", countSubagents, subagents},
		{"Processes", func(s *board.Session) int { return len(s.Processes) }, processes},
		{"Evidence", nil, evidence},
	}
}

func (m *model) detailPane(p pane) []display.Line {
	s := m.list.selected()
	if p.height == 0 {
		return nil
	}
	status := display.StatusOf(s)
	p.border = display.Rule
	if s.State == board.Waiting {
		p.border = display.Caution
	}
	p.title = display.Text(status.Role, status.Glyph+" ").Add(display.Strong, display.Heading(s))
	m.addTabs(&p, s)
	return m.scrolledPane(p, &m.detail, tabs()[m.tab].content(s, &m.clock, p.innerWidth()))
}

// addTabs puts the tabs on the pane's border, or only the current one if all would crowd out the title.
func (m *model) addTabs(p *pane, s *board.Session) {
	const titleRoom, gap = 22, " "
	var (
		labels []display.Line
		strip  display.Line
	)
	for i, t := range tabs() {
		label := t.name
		if t.count != nil && t.count(s) > 0 {
			label += " " + strconv.Itoa(t.count(s))
		}
		role := display.Faint
		if i == m.tab {
			role = display.Accent
		}
		labels = append(labels, display.Text(role, " "+label+" "))
		if i == m.tab {
			labels[i].Select()
		}
		strip = strip.Then(gap, labels[i])
	}
	if !p.boxed() {
		return
	}
	if strip.Width()+titleRoom > p.width {
		p.corner = labels[m.tab]
		m.onClick(p.width-edgeMargin-p.corner.Width(), p.y, p.corner.Width(), with((*model).turnTab, 1))
		return
	}
	p.corner = strip
	x := p.width - edgeMargin - strip.Width()
	for i, label := range labels {
		m.onClick(x, p.y, label.Width(), with((*model).showTab, i))
		x += label.Width() + len(gap)
	}
}

// overview has the prompt or the conversation, with the facts beside it, or below if the window is narrow.
func overview(s *board.Session, clock *display.Clock, width int) []display.Line {
	const twoColumns, narrowestFacts, widestFacts = 100, 46, 64
	story := func(width int) []display.Line {
		if s.Prompt != nil {
			return display.Prompt(s, width)
		}
		return display.Conversation(s, width)
	}
	if width < twoColumns {
		return display.Stack(story(width), display.Facts(s, clock, width))
	}
	factsWidth := min(max(width/3, narrowestFacts), widestFacts)
	storyWidth := width - factsWidth - display.Width(display.SideRule)
	left := orElse(story(storyWidth), "Nothing of this session's conversation is known.", storyWidth)
	return display.SideBySide(left, display.Facts(s, clock, factsWidth), storyWidth)
}

func countSubagents(s *board.Session) int {
	all, _ := display.CountSubagents(s.Subagents)
	return all
}

func subagents(s *board.Session, _ *display.Clock, width int) []display.Line {
	if s.Subagents == nil {
		return display.Wrap(display.Faint, "This session's subagents are not known.", width)
	}
	return orElse(display.Subagents(s, width), "This session has started no subagents.", width)
}

func processes(s *board.Session, _ *display.Clock, width int) []display.Line {
	return orElse(display.Processes(s, width), "No running process is known to belong to this session, besides the agent's own.", width)
}

func evidence(s *board.Session, clock *display.Clock, width int) []display.Line {
	return orElse(display.Evidence(s, clock, width), "There is no evidence about this session.", width)
}

func orElse(lines []display.Line, remark string, width int) []display.Line {
	if len(lines) == 0 {
		return display.Wrap(display.Faint, remark, width)
	}
	return lines
}
