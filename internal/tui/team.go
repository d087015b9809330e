package tui

import (
	"context"
	"image"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

// team is the cursor in the Subagents tab, and the way to the subagent that is open.
type team struct {
	selected string                   // the id of a subagent opened as a session
	places   []display.PlacedSubagent // nil unless the last frame showed them
	reveal   bool                     // the next frame scrolls to the cursor

	trail []string // the ids of those opened, one from another
	from  screen   // where the first was opened
}

type teamKey pagerKey

func (t *team) cursor() int {
	return max(slices.IndexFunc(t.places, func(p display.PlacedSubagent) bool { return p.ID == t.selected }), 0)
}

func (m *model) subagents(p *pane, s *board.Session) ([]display.Line, int) {
	width := p.innerWidth()
	if len(s.Subagents) == 0 {
		remark := lang.T("This session has started no subagents.")
		if s.Subagents == nil && s.SubagentOf == "" {
			remark = lang.T("This session's subagents are not known.")
		}
		return m.scrolled(p, &m.detail, display.Wrap(display.Faint, remark, width)), noCursor
	}
	n := need{key: teamKey(storyKey(s, board.PartTimeline)), stamp: [2]any{board.CountTeam(s.Subagents), s.Stale}, gap: 2 * time.Second}
	if board.CountTeam(s.Subagents).Running > 0 { // they may send messages
		n.every = 30 * time.Second
	}
	told := read(m, n, func(ctx context.Context) (board.Team, error) { return m.backend.Team(ctx, s) })
	view := display.ViewOf(s, m.clock.Now, width)
	view.Lines = 2
	t := &m.team
	lines, places := view.Team(s, told.value)
	if t.places = places; told.err != nil {
		lines = display.Stack(lines, unreadable(told.err, width))
	}
	at := t.cursor()
	if t.selected, m.detail.height = places[at].ID, p.inner().Dy(); t.reveal {
		top, end := places[at].Line, len(lines)
		if at+1 < len(places) {
			end = places[at+1].Line
		}
		if at == 0 { // with the counts
			top = 0
		}
		m.detail.reveal(top, end)
		t.reveal = !told.done // which moves every line
	}
	content := m.scrolled(p, &m.detail, lines)
	m.targets = append(m.targets, target{area: p.inner(), click: func(at image.Point) tea.Cmd {
		for _, place := range slices.Backward(places) {
			if line := m.detail.top + at.Y; place.Line <= line && line < len(lines) {
				if again := t.selected == place.ID; again && m.hasty {
					return m.openSubagent()
				}
				t.selected = place.ID
				break
			}
		}
		return nil
	}})
	return content, places[at].Line - m.detail.top
}

func (m *model) moveInTeam(rows int) {
	t := &m.team
	t.selected, t.reveal = t.places[max(min(t.cursor()+min(rows, len(t.places)), len(t.places)-1), 0)].ID, true
}

func (m *model) teamButtons() []button {
	if m.screen == boardScreen {
		return []button{{key: "J K", meaning: lang.T("select")}, {key: "space", meaning: lang.T("open it"), run: (*model).openSubagent}}
	}
	return []button{{key: "↑ ↓", meaning: lang.T("select")}, {key: "enter", meaning: lang.T("open it"), run: (*model).openSubagent}}
}

func (m *model) enterOpens() bool { return m.screen != boardScreen && m.team.places != nil }

// openSubagent shows the one under the cursor on a screen of its own, where no key acts on its session.
func (m *model) openSubagent() tea.Cmd {
	t := &m.team
	if t.places == nil {
		return nil
	}
	if m.screen != subagentScreen {
		t.trail, t.from = nil, m.screen
	}
	t.trail, m.screen, m.typing = append(t.trail, t.selected), subagentScreen, false
	m.showTab(conversationTab)
	return nil
}

func (m *model) closeSubagent() tea.Cmd {
	t := &m.team
	last := len(t.trail) - 1
	if t.selected, t.reveal, t.trail = t.trail[last], true, t.trail[:last]; last == 0 {
		m.screen = t.from
	}
	m.showTab(subagentsTab)
	return nil
}

// opened is what the detail shows: the selected session or one of its subagents. It is nil if that has gone.
func (m *model) opened() *board.Session {
	s := m.list.selected()
	if m.screen != subagentScreen || s == nil {
		return s
	}
	sub, _ := board.FindSubagent(m.team.trail[len(m.team.trail)-1], s)
	return sub
}
