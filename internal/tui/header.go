package tui

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

// header counts every session, so that a filter cannot hide a wait, and totals the listed ones.
// A narrow window first loses the words of the calm states, then the figures one by one.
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
	wordy, brief := slices.Concat(name, counts(m.board.Counts(), true)), slices.Concat(name, counts(m.board.Counts(), false))
	for _, right := range m.figures() {
		for _, left := range []display.Line{wordy, brief} {
			if left.Width()+2+right.Width()+1 <= m.width {
				m.onClick(m.width-right.Width()-1, 0, right.Width(), with((*model).togglePage, usageScreen))
				return display.Spread(left, right.Space(1), m.width)
			}
		}
	}
	if wordy.Width() <= m.width {
		return wordy
	}
	return brief
}

// figures are the ways to fill the header's right end, the widest first. What is spent outlasts the rest.
func (m *model) figures() (ways []display.Line) {
	const gap, bar, oneGauge, noBar = "  ", 5, 22, 15
	sums, load := totals(m.list.rows), m.board.Load
	var today, rate display.Line
	if s := m.counted(); s != nil {
		today = display.Text(display.Faint, lang.T("today")+" ").Add(display.Strong, display.Spent(&s.Today))
		if s.LastHour.CostUSD != nil {
			rate = display.Text(display.Muted, lang.T("{0}/h", display.Cost(&s.LastHour)))
		}
	} else if s := m.spending.value; s != nil && s.Unread > 0 {
		today = display.Text(display.Faint, lang.T("today counting…"))
	}
	spent := func(rate display.Line, limits int) display.Line {
		return joinAll([]display.Line{today, rate, display.LimitsHeader(m.board.Limits, &m.clock, limits)}, gap)
	}
	all := spent(rate, m.width)
	if len(all) == 0 || m.list.filter != "" {
		return loadFigures(sums, load)
	}
	before := func(rest ...display.Line) display.Line { return joinAll(append([]display.Line{all}, rest...), " │ ") }
	if load == nil {
		ways = append(ways, before(joinAll(sums, gap)))
	} else {
		meters := display.ReadMeters(load)
		machine := display.Text(display.Faint, lang.T("machine")+" ").Join(meters.Line(bar, true))
		ways = append(ways, before(joinAll(sums, gap), machine), before(machine), before(meters.Line(bar, false)),
			spent(rate, oneGauge).Then(" │ ", meters.Line(bar, false)))
	}
	return append(ways, all, spent(rate, oneGauge), spent(rate, noBar), spent(nil, noBar), today)
}

// loadFigures are the figures while a filter is set, or nothing is known of spending and limits.
func loadFigures(totals []display.Line, load *board.Load) (ways []display.Line) {
	const longBar, shortBar = 8, 5
	if load != nil {
		meters := display.ReadMeters(load)
		machine := func(cells int) display.Line {
			return display.Text(display.Faint, lang.T("machine")+" ").Join(meters.Line(cells, true))
		}
		cost := slices.DeleteFunc(slices.Clone(totals), func(total display.Line) bool { return !strings.HasPrefix(total.String(), lang.T("cost")) })
		ways = []display.Line{
			joinAll(totals, "  ").Then("  │  ", machine(longBar)),
			joinAll(totals, "  ").Then(" │ ", machine(shortBar)),
			joinAll(cost, "").Then(" │ ", machine(shortBar)),
			joinAll(cost, "").Then("  ", meters.Line(shortBar, false)),
		}
	}
	for ; len(totals) > 0; totals = totals[:len(totals)-1] {
		ways = append(ways, joinAll(totals, "  "))
	}
	return ways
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
		return display.Text(display.Caution, lang.T("quiet"))
	default:
		end := until.In(now.Location()).Format("15:04")
		if until.Sub(now) >= 24*time.Hour {
			end = lang.Date("Jan 2 15:04", until.In(now.Location()))
		}
		m.clock.ChangesAt(until)
		return display.Text(display.Caution, lang.T("quiet until {0}", end))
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
	add(lang.T("cost"), costOf, func(usd float64) string {
		if unpriced {
			return display.Dollars(usd) + "+"
		}
		return display.Dollars(usd)
	})
	add("cpu", cpuOf, display.Percent)
	add(lang.T("mem"), memoryOf, func(bytes float64) string { return display.Bytes(int64(bytes)) })
	return lines
}

func joinAll(parts []display.Line, separator string) display.Line {
	var line display.Line
	for _, part := range parts {
		line = line.Then(separator, part)
	}
	return line
}
