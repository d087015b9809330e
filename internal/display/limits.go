package display

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// LimitGauge draws one window: "5h ━━━━── 61%". With no cells it has no bar.
func LimitGauge(l *board.Limit, cells int) Line {
	percent := int(l.UsedPercent + 0.5)
	return Text(Faint, cellText(l.Window())).
		Then(" ", meter(fullness(percent, Busy), percent, cells)).Then(" ", Text(fullness(percent, Muted), Percent(l.UsedPercent)))
}

// LimitsHeader draws each agent's fullest window, the fullest first, for as many as fit in width.
// A window that is nearly used up says when it resets.
func LimitsHeader(limits []board.Limit, clock *Clock, width int) Line {
	const cells = 6
	sorted := slices.SortedStableFunc(slices.Values(limits), func(a, b board.Limit) int { return cmp.Compare(b.UsedPercent, a.UsedPercent) })
	var fullest []board.Limit
	for _, l := range sorted {
		if !slices.ContainsFunc(fullest, func(other board.Limit) bool { return other.Agent == l.Agent }) {
			fullest = append(fullest, l)
		}
	}
	draw := func(shown []board.Limit, cells int) (line Line) {
		for i := range shown {
			l := &shown[i]
			gauge := Text(Faint, l.Agent).Then(" ", LimitGauge(l, cells))
			if l.UsedPercent >= board.FullCritical && cells > 0 && !l.ResetsAt.IsZero() {
				gauge = gauge.Add(Faint, " "+lang.T("until {0}", clock.Moment(l.ResetsAt)))
			}
			line = line.Then("   ", gauge)
		}
		return line
	}
	for count := len(fullest); count > 0; count-- {
		for _, cells := range []int{cells, 0} {
			if line := draw(fullest[:count], cells); line.Width() <= width {
				return line
			}
		}
	}
	return nil
}

// LimitLines lists every window, with when it resets and how old the figure is.
func LimitLines(limits []board.Limit, clock *Clock) []Line { return limitLines(limits, clock, 20) }

func limitLines(limits []board.Limit, clock *Clock, cells int) []Line {
	var rows [][]Line
	for i := range limits {
		l, home := &limits[i], ""
		if slices.ContainsFunc(limits, func(other board.Limit) bool {
			return other.Host == l.Host && other.Agent == l.Agent && other.Home != l.Home
		}) {
			home = l.Home
		}
		if slices.ContainsFunc(limits, func(other board.Limit) bool { return other.Host != l.Host }) {
			home = strings.TrimSpace(l.Host + " " + home)
		}
		resets := ""
		if !l.ResetsAt.IsZero() {
			resets = lang.T("resets {0}, in {1}", clock.Moment(l.ResetsAt), Duration(max(l.ResetsAt.Sub(clock.Now).Truncate(time.Minute), time.Minute)))
		}
		percent := int(l.UsedPercent + 0.5)
		rows = append(rows, []Line{
			Text(Plain, l.Agent).Then(" ", Text(Faint, home)), Text(Muted, cellText(l.Window())), meter(fullness(percent, Busy), percent, cells),
			Text(fullness(percent, Plain), Percent(l.UsedPercent)), Text(Muted, resets), Text(Faint, ifKnown(clock.ago(l.SeenAt), lang.T("as of {0}", clock.ago(l.SeenAt)))),
		})
	}
	return aligned(rows, 3)
}

// Limits prints LimitLines under a heading, after a blank line; nothing if there are none.
func Limits(w io.Writer, limits []board.Limit, o Options) error {
	if len(limits) == 0 {
		return nil
	}
	return o.print(w, append([]Line{nil, Text(Accent, lang.T("Plan limits"))}, LimitLines(limits, &Clock{Now: o.Now})...))
}

// LimitLinesWithin is LimitLines, with shorter bars if that keeps the reset times in sight.
func LimitLinesWithin(limits []board.Limit, clock *Clock, width int) []Line {
	lines := LimitLines(limits, clock)
	if !slices.ContainsFunc(lines, func(l Line) bool { return l.Width() > width }) {
		return lines
	}
	return limitLines(limits, clock, 6)
}
