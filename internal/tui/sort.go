package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

type sortKey struct {
	name    string // as the settings give it
	label   string
	column  display.Column
	compare func(a, b *board.Session) int
}

func sortKeys() []sortKey {
	return []sortKey{
		{"state", lang.T("state"), display.StateColumn, board.Compare},
		{"activity", lang.T("activity"), display.ActivityColumn, func(a, b *board.Session) int { return b.LastActive.Compare(a.LastActive) }},
		{"project", lang.T("project"), display.ProjectColumn, func(a, b *board.Session) int {
			return cmp.Compare(strings.ToLower(a.Project), strings.ToLower(b.Project))
		}},
		{"agent", lang.T("agent"), display.AgentColumn, func(a, b *board.Session) int { return cmp.Compare(a.Agent, b.Agent) }},
		{"cost", lang.T("cost"), display.CostColumn, largestFirst(costOf)},
		{"context", lang.T("context"), display.ContextColumn, largestFirst(contextOf)},
		{"cpu", "cpu", display.CPUColumn, largestFirst(cpuOf)},
		{"memory", lang.T("memory"), display.MemoryColumn, largestFirst(memoryOf)},
	}
}

// SortKeys lists the orders that the board can be sorted in. The first is the default.
func SortKeys() []string {
	var names []string
	for _, key := range sortKeys() {
		names = append(names, key.name)
	}
	return names
}

// order is a sort key, by its place in sortKeys, and a direction.
type order struct {
	index    int
	reversed bool
}

func orderNamed(name string) (order, error) {
	names := SortKeys()
	index := slices.Index(names, cmp.Or(name, names[0]))
	if index < 0 {
		return order{}, fmt.Errorf("unknown sort key %q: use one of %s", name, strings.Join(names, ", "))
	}
	return order{index: index}, nil
}

func (o order) key() sortKey { return sortKeys()[o.index] }

func (o order) mark() string {
	if o.reversed {
		return "▴"
	}
	return "▾"
}

func (o order) sort(sessions []*board.Session) {
	compare := o.key().compare
	slices.SortFunc(sessions, func(a, b *board.Session) int { return cmp.Or(compare(a, b), board.Compare(a, b)) })
	if o.reversed {
		slices.Reverse(sessions)
	}
}

// unknownFigure sorts after every real one.
const unknownFigure = -1

func largestFirst(figure func(*board.Session) float64) func(a, b *board.Session) int {
	return func(a, b *board.Session) int { return cmp.Compare(figure(b), figure(a)) }
}

func costOf(s *board.Session) float64 {
	if s.Usage == nil || s.Usage.CostUSD == nil {
		return unknownFigure
	}
	return *s.Usage.CostUSD
}

func contextOf(s *board.Session) float64 {
	if s.Context == nil || s.Context.Window == 0 {
		return unknownFigure
	}
	return float64(s.Context.Percent)
}

func cpuOf(s *board.Session) float64 {
	if s.CPUPercent == nil || s.Stale {
		return unknownFigure
	}
	return *s.CPUPercent
}

func memoryOf(s *board.Session) float64 {
	if s.RSSBytes == nil {
		return unknownFigure
	}
	return float64(*s.RSSBytes)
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
