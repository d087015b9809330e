package tui

import (
	"slices"
	"strconv"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/text"
)

// header counts every session, so that a filter cannot hide a wait, and totals the listed ones.
// A narrow window first loses the words of the calm states, then the totals one by one.
func (m *model) header() display.Line {
	const labelLimit = 80
	name := display.Text(display.Accent, " flocktop")
	if m.options.Label != "" {
		name = name.Space(2).Add(display.Badge, " "+text.Line(m.options.Label, labelLimit)+" ")
	}
	name = name.Then("  ", m.quietMark())
	if m.board == nil {
		return name
	}
	totals := totals(m.list.rows)
	left := slices.Concat(name, counts(m.board.Counts(), true))
	right := joinAll(totals, "  ").Space(1)
	if left.Width()+2+right.Width() > m.width {
		left = slices.Concat(name, counts(m.board.Counts(), false))
	}
	for ; len(totals) > 0; totals = totals[:len(totals)-1] {
		if right = joinAll(totals, "  ").Space(1); left.Width()+2+right.Width() <= m.width {
			return display.Spread(left, right, m.width)
		}
	}
	return left
}

// quietMark says that alerts are held, and until when.
func (m *model) quietMark() display.Line {
	if m.options.Quiet == nil {
		return nil
	}
	until, on := m.options.Quiet()
	switch now := m.clock.Now; {
	case !on, !until.IsZero() && !until.After(now):
		return nil
	case until.IsZero():
		return display.Text(display.Caution, "quiet")
	default:
		layout := "15:04"
		if until.Sub(now) >= 24*time.Hour {
			layout = "Jan 2 15:04"
		}
		m.clock.ChangesAt(until)
		return display.Text(display.Caution, "quiet until "+until.In(now.Location()).Format(layout))
	}
}

func counts(c board.Counts, words bool) display.Line {
	var line display.Line
	for i, count := range []int{c.Waiting, c.Working, c.Idle, c.Unknown, c.Ended} {
		state := board.States()[i]
		status := display.StateStatus(state)
		label := status.Glyph + " " + strconv.Itoa(count)
		switch {
		case count == 0:
		case state == board.Waiting:
			line = line.Space(2).Add(display.Alarm, " "+label+" "+status.Word+" ")
		case words:
			line = line.Space(2).Add(status.Role, label+" "+status.Word)
		default:
			line = line.Space(2).Add(status.Role, label)
		}
	}
	return line
}

// totals leaves out a figure that no session has, and marks a cost that leaves tokens out.
func totals(sessions []*board.Session) []display.Line {
	unpriced := slices.ContainsFunc(sessions, func(s *board.Session) bool { return s.Usage != nil && s.Usage.UnpricedTokens > 0 })
	var lines []display.Line
	add := func(label string, figure func(*board.Session) float64, format func(float64) string) {
		sum, found := 0.0, false
		for _, s := range sessions {
			if value := figure(s); value != unknownFigure {
				sum, found = sum+value, true
			}
		}
		if found {
			lines = append(lines, display.Text(display.Faint, label+" ").Add(display.Strong, format(sum)))
		}
	}
	add("cost", costOf, func(usd float64) string {
		if unpriced {
			return display.Dollars(usd) + "+"
		}
		return display.Dollars(usd)
	})
	add("cpu", cpuOf, display.Percent)
	add("mem", memoryOf, func(bytes float64) string { return display.Bytes(int64(bytes)) })
	return lines
}

func joinAll(parts []display.Line, separator string) display.Line {
	var line display.Line
	for _, part := range parts {
		line = line.Then(separator, part)
	}
	return line
}
