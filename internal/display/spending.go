package display

import (
	"cmp"
	"math"
	"slices"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// Spent is a cost in which no use at all is $0.00, and use without a price is not.
func Spent(u *board.Usage) string {
	switch {
	case u.Total() == 0:
		return Dollars(0)
	case u.CostUSD == nil:
		return lang.T("no price")
	}
	return Cost(u)
}

func sumOfDays(days []board.DaySpending) (sum board.Usage) {
	for i := range days {
		sum.Add(&days[i].Usage)
	}
	return sum
}

// SpendingSummary gives the cost of each recent period, and says what such a figure means.
func SpendingSummary(s *board.Spending, width int) []Line {
	const week, gap = 7, "   "
	lines := []Line{nil}
	add := func(label string, u board.Usage) {
		figure := Text(Faint, label+" ").Add(Strong, Spent(&u))
		if last := &lines[len(lines)-1]; len(*last) == 0 || last.Width()+len(gap)+figure.Width() <= width {
			*last = last.Then(gap, figure)
		} else {
			lines = append(lines, figure)
		}
	}
	add(lang.T("today"), s.Today)
	add(lang.T("last hour"), s.LastHour)
	add(lang.T("{0} days", week), sumOfDays(s.Days[max(len(s.Days)-week, 0):]))
	add(lang.T("{0} days", len(s.Days)), sumOfDays(s.Days))
	return append(lines, Wrap(Faint, lang.T("At API prices. On a subscription, an API equivalent: not what you pay."), width)...)
}

// AgentTotals is a table of what each agent used, today and in all the days.
func AgentTotals(s *board.Spending, width int) []Line {
	rows := [][]Line{{Text(Faint, lang.T("AGENT")), Text(Faint, lang.T("TODAY")), Text(Faint, lang.T("TOKENS")), Text(Faint, lang.T("{0} DAYS", len(s.Days))), Text(Faint, lang.T("TOKENS"))}}
	var costs []float64
	for i := range s.Agents {
		a := &s.Agents[i]
		rows, costs = append(rows, slices.Concat([]Line{Text(Plain, a.Agent)}, spentCells(&a.Today), spentCells(&a.Recent))), append(costs, a.Recent.Cost())
	}
	return withBars(aligned(rows, 1, 2, 3, 4), costs, width)
}

// ProjectTotals is a table of the dearest projects of a report that covers the days of a Spending.
func ProjectTotals(r *board.UsageReport, width int) []Line {
	const most = 8
	rows := [][]Line{{Text(Faint, lang.T("PROJECT")), Text(Faint, lang.T("{0} DAYS", board.SpendingDays)), Text(Faint, lang.T("TOKENS"))}}
	var costs []float64
	for _, row := range r.Rows[:min(len(r.Rows), most)] {
		name := Text(Place, cellText(cmp.Or(row.Key, lang.T("(unknown)")))).Cut(shortestLabel)
		rows, costs = append(rows, append([]Line{name}, spentCells(&row.Usage)...)), append(costs, row.Usage.Cost())
	}
	lines := withBars(aligned(rows, 1, 2), costs, width)
	if len(r.Rows) > most {
		lines = append(lines, Text(Faint, ellipsis+" "+lang.T("{0} more", len(r.Rows)-most)))
	}
	return lines
}

// spentCells are a cost and its tokens.
func spentCells(u *board.Usage) []Line {
	switch {
	case u.Total() == 0:
		return []Line{Text(Faint, "-"), Text(Faint, "-")}
	case u.CostUSD == nil:
		return []Line{Text(Faint, Spent(u)), Text(Muted, totalTokens(u))}
	}
	return []Line{Text(Strong, Spent(u)), Text(Muted, totalTokens(u))}
}

// withBars adds a bar to each line below a heading, for costs of which the first is the highest. With none, there is no table.
func withBars(lines []Line, costs []float64, width int) []Line {
	const longest = 24
	if len(costs) == 0 {
		return nil
	}
	if cells := min(width-lines[0].Width()-2, longest); cells > 0 && costs[0] > 0 {
		for i, cost := range costs {
			lines[i+1] = lines[i+1].Space(2).Join(bar(cost/costs[0], cells))
		}
	}
	return lines
}

// DayChart has a column for each of the last days that fit, height lines high, above a line of dates.
// It shows cost, or tokens if nothing has a price.
func DayChart(days []board.DaySpending, width, height int) []Line {
	const axis, widestDay, eighths = 8, 6, 8
	blocks := []rune(" ▁▂▃▄▅▆▇█")
	days = days[max(len(days)-max(width-axis, 0)/2, 0):]
	sum := sumOfDays(days)
	if sum.Total() == 0 {
		return nil
	}
	value, label := (*board.Usage).Cost, Dollars
	if sum.Cost() == 0 {
		value, label = func(u *board.Usage) float64 { return float64(u.Total()) }, func(n float64) string { return Tokens(int64(n)) }
	}
	var most float64
	for i := range days {
		most = max(most, value(&days[i].Usage))
	}
	step := min((width-axis)/len(days), widestDay)
	lines := make([]Line, height+1)
	for y := range height {
		scale := Text(Rule, " │")
		if y == 0 || y == height/2 && height%2 == 0 && height > 4 {
			scale = Text(Faint, label(most*float64(height-y)/float64(height))).Add(Rule, " ┤")
		}
		lines[y] = Line(nil).Space(axis - scale.Width()).Join(scale)
		for i := range days {
			role, filled := Fresh, int(math.Ceil(value(&days[i].Usage)/most*float64(height*eighths))) // anything at all shows
			if filled == 0 {                                                                          // a day without use draws the baseline
				role, filled = Rule, 1
			} else if i == len(days)-1 {
				role = Attention
			}
			lines[y] = lines[y].Space(1).Repeat(role, string(blocks[max(min(filled-(height-1-y)*eighths, eighths), 0)]), step-1)
		}
	}
	lines[height] = dayLabels(days, axis, step)
	return lines
}

// dayLabels names today and the same day of each week before, each ending under its column.
func dayLabels(days []board.DaySpending, axis, step int) (line Line) {
	const week = 7
	for i := (len(days) - 1) % week; i < len(days); i += week {
		label := Text(Faint, lang.Date("Jan 2", days[i].Start))
		if i == len(days)-1 {
			label = Text(Attention, lang.T("today"))
		}
		line = line.Space(axis + (i+1)*step - label.Width() - line.Width()).Join(label)
	}
	return line
}
