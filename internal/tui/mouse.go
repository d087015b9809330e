package tui

import (
	"image"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

const (
	doubleClickTime = 400 * time.Millisecond
	wheelLines      = 3
)

// target is a part of the frame that answers the mouse. Its functions get
// positions within it, and either may be nil.
type target struct {
	area  image.Rectangle
	click func(image.Point) tea.Cmd
	wheel func(direction int)
}

// click is the first half of a possible double click.
type click struct {
	session *board.Session
	y       int
	at      time.Time
}

// onClick makes a stretch of one line of the frame run an action.
func (m *model) onClick(x, y, width int, run func(*model) tea.Cmd) {
	m.targets = append(m.targets, target{
		area:  image.Rect(x, y, x+width, y+1),
		click: func(image.Point) tea.Cmd { return run(m) },
	})
}

func (m *model) click(mouse tea.Mouse) tea.Cmd {
	if mouse.Button != tea.MouseLeft {
		return nil
	}
	m.notice, m.leaving = notice{}, false
	m.strike("click", false)
	at := image.Pt(mouse.X, mouse.Y)
	for _, t := range m.targets {
		if t.click != nil && at.In(t.area) {
			return t.click(at.Sub(t.area.Min))
		}
	}
	return nil
}

func (m *model) wheel(mouse tea.Mouse) {
	direction := 1
	if mouse.Button == tea.MouseWheelUp {
		direction = -1
	} else if mouse.Button != tea.MouseWheelDown {
		return
	}
	for _, t := range m.targets {
		if t.wheel != nil && image.Pt(mouse.X, mouse.Y).In(t.area) {
			t.wheel(direction)
			return
		}
	}
}

// clickRow selects a row. A double click jumps, if the row held one session throughout.
func (m *model) clickRow(at image.Point) tea.Cmd {
	row := m.list.top + at.Y
	if row >= len(m.list.rows) {
		return nil
	}
	first, s, now := m.lastClick, m.list.rows[row], m.clock.Now
	if first.session == nil || first.y != at.Y || now.Sub(first.at) > doubleClickTime {
		m.lastClick = click{s, at.Y, now}
		m.list.moveTo(row)
		return nil
	}
	m.lastClick = click{}
	if !continues(s, first.session) || m.list.selected() != s || justNow(m.list.placedAt[row], first.at) {
		m.inform(lang.T("The rows have just moved, so nothing was done."))
		return nil
	}
	return m.jump()
}

// clickHeading sorts by a column, or reverses the order if it is sorted by that one already.
func (m *model) clickHeading(layout *display.Layout, x int) {
	column, found := layout.ColumnAt(x)
	index := slices.IndexFunc(sortKeys(), func(key sortKey) bool { return key.column == column })
	if found && index >= 0 {
		m.sortBy(order{index, index == m.list.order.index && !m.list.order.reversed})
	}
}
