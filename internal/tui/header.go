package tui

import (
	"slices"
	"strconv"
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
	wordy, brief := counts(name, m.board)
	for _, draw := range m.figures() {
		right := draw()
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

// way draws the header's right end in one of its widths. Only those that are tried are drawn.
type way func() display.Line

// figures are the ways to fill the header's right end, the widest first. What is spent outlasts the rest.
func (m *model) figures() (ways []way) {
	const gap, rule, bar, oneGauge, noBar = "  ", " │ ", 5, 24, 17
	sums, load := totalsOf(m.list.rows), m.board.Load
	today, rate := m.spentToday()
	spent := func(rate display.Line, limits int) way {
		return func() display.Line {
			return joined(gap, today, rate, display.LimitsHeader(m.board.Limits, &m.clock, limits))
		}
	}
	all := spent(rate, m.width)()
	if len(all) == 0 || m.list.filter != "" {
		return loadFigures(sums, load)
	}
	// The sessions' cost is left out here: beside today's, it would read as a rival figure.
	agents := joined(gap, sums.cpu, sums.memory)
	if len(agents) > 0 {
		agents = display.Text(display.Faint, lang.T("agents")+" ").Join(agents)
	}
	if load == nil {
		ways = []way{joining(rule, all, agents)}
	} else {
		meters := display.ReadMeters(load)
		machine, bars := machineLine(meters, bar), meters.Line(bar, false)
		ways = []way{
			joining(rule, all, agents, machine), joining(rule, all, machine), joining(rule, all, bars),
			func() display.Line { return spent(rate, oneGauge)().Then(rule, bars) },
		}
	}
	return append(ways, joining("", all), spent(rate, oneGauge), spent(rate, noBar), spent(nil, noBar), joining("", today))
}

// spentToday is today's cost and the burn rate. Each is empty if it is not known.
func (m *model) spentToday() (today, rate display.Line) {
	if s := m.counted(); s != nil {
		today = display.Text(display.Faint, lang.T("today")+" ").Add(display.Strong, display.Spent(&s.Today))
		if s.LastHour.CostUSD != nil {
			rate = display.Text(display.Muted, lang.T("{0}/h", display.Cost(&s.LastHour)))
		}
	} else if s := m.spending.value; s != nil && s.Unread > 0 {
		today = display.Text(display.Faint, lang.T("today counting…"))
	}
	return today, rate
}

// loadFigures are the figures while a filter is set, or nothing is known of spending and limits.
func loadFigures(sums totals, load *board.Load) (ways []way) {
	const gap, longBar, shortBar = "  ", 8, 5
	all := joined(gap, sums.cost, sums.cpu, sums.memory)
	if load != nil {
		meters := display.ReadMeters(load)
		machine := machineLine(meters, shortBar)
		ways = []way{
			joining("  │  ", all, machineLine(meters, longBar)), joining(" │ ", all, machine),
			joining(" │ ", sums.cost, machine), joining(gap, sums.cost, meters.Line(shortBar, false)),
		}
	}
	return append(ways, joining("", all), joining(gap, sums.cost, sums.cpu), joining("", sums.cost))
}

func machineLine(meters display.Meters, cells int) display.Line {
	return display.Text(display.Faint, lang.T("machine")+" ").Join(meters.Line(cells, true))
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

// counts adds the number of sessions in each state to a line, with the states' words and without.
// Unseen results are counted apart from their states, as their rows are marked apart.
func counts(lead display.Line, b *board.Board) (wordy, brief display.Line) {
	c, done, failed := b.Counts(), 0, 0
	for i := range b.Sessions {
		switch s := &b.Sessions[i]; {
		case !s.Unseen:
		case s.State == board.Idle:
			done, c.Idle = done+1, c.Idle-1
		case s.State == board.Ended && s.Failed():
			failed, c.Ended = failed+1, c.Ended-1
		case s.State == board.Ended:
			done, c.Ended = done+1, c.Ended-1
		}
	}
	if c.Waiting > 0 {
		waiting := display.StateStatus(board.Waiting)
		lead = lead.Space(2).Add(display.Alarm, " "+waiting.Glyph+" "+strconv.Itoa(c.Waiting)+" "+waiting.Word+" ")
	}
	wordy, brief = slices.Clone(lead), lead
	add := func(count int, status display.Status) {
		if count > 0 {
			label := status.Glyph + " " + strconv.Itoa(count)
			wordy, brief = wordy.Space(2).Add(status.Role, label+" "+status.Word), brief.Space(2).Add(status.Role, label)
		}
	}
	add(failed, display.Status{Glyph: "✗", Word: lang.T("failed"), Role: display.Danger})
	add(done, display.DoneStatus())
	add(c.Working, display.StateStatus(board.Working))
	add(c.Idle, display.StateStatus(board.Idle))
	add(c.Unknown, display.StateStatus(board.Unknown))
	add(c.Ended, display.StateStatus(board.Ended))
	return wordy, brief
}

// totals are the sums over the sessions listed. One that no session has a figure for is empty.
type totals struct{ cost, cpu, memory display.Line }

func totalsOf(sessions []*board.Session) totals {
	total := func(label string, figure func(*board.Session) float64, format func(float64) string) display.Line {
		sum, found := 0.0, false
		for _, s := range sessions {
			if value := figure(s); value != unknownFigure {
				sum, found = sum+value, true
			}
		}
		if !found {
			return nil
		}
		return display.Text(display.Faint, label+" ").Add(display.Strong, format(sum))
	}
	t := totals{
		cost:   total(lang.T("cost"), costOf, display.Dollars),
		cpu:    total("cpu", cpuOf, display.Percent),
		memory: total(lang.T("mem"), memoryOf, func(bytes float64) string { return display.Bytes(int64(bytes)) }),
	}
	if t.cost != nil && slices.ContainsFunc(sessions, func(s *board.Session) bool { return s.Usage != nil && s.Usage.UnpricedTokens > 0 }) {
		t.cost = t.cost.Add(display.Strong, "+")
	}
	return t
}

func joining(separator string, parts ...display.Line) way {
	return func() display.Line { return joined(separator, parts...) }
}

func joined(separator string, parts ...display.Line) display.Line {
	var line display.Line
	for _, part := range parts {
		line = line.Then(separator, part)
	}
	return line
}
