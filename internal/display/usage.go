package display

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

const (
	usageGap                    = 2
	shortestBar, longestBar     = 8, 28
	shortestLabel, longestLabel = 20, 48
)

// usageColumn is a column of the table of usage.
type usageColumn struct {
	heading string
	cell    func(*board.UsageRow) Line
	figure  bool // it is set to the right
	drop    int  // those with the highest go first in a narrow window; 0 stays
	width   int
}

// UsageTable prints a report: a line for each row with a bar for its cost, the total, and what the figures mean.
func UsageTable(w io.Writer, r *board.UsageReport, o Options) error {
	total := board.UsageRow{Usage: r.Total}
	columns := usageColumns(r, &total, o.Now)
	var most float64
	length := (*board.Usage).Cost
	if r.Total.Cost() == 0 {
		length = func(u *board.Usage) float64 { return float64(u.Total()) }
	}
	for i := range columns {
		c := &columns[i]
		c.width = max(Width(c.heading), c.cell(&total).Width())
		for j := range r.Rows {
			c.width, most = max(c.width, c.cell(&r.Rows[j]).Width()), max(most, length(&r.Rows[j].Usage))
		}
	}
	columns, barCells := fitUsage(columns, o.Width)
	line := func(cell func(*usageColumn) Line) (line Line) {
		for i := range columns {
			c := &columns[i]
			if content := cell(c); c.figure {
				line = line.Space(c.width - content.Width()).Join(content)
			} else {
				line = line.AddFitted(content, c.width)
			}
			line = line.Space(usageGap)
		}
		return line
	}
	lines := []Line{line(func(c *usageColumn) Line { return Text(Faint, c.heading) })}
	rule := Line(nil).Repeat(Rule, "─", lines[0].Width()-usageGap)
	for i := range r.Rows {
		row := &r.Rows[i]
		lines = append(lines, line(func(c *usageColumn) Line { return c.cell(row) }).Join(bar(length(&row.Usage)/most, barCells)))
		if len(lines) == 500 { // there can be a hundred thousand sessions
			if err := o.print(w, lines); err != nil {
				return err
			}
			lines = lines[:0]
		}
	}
	lines = append(lines, rule, line(func(c *usageColumn) Line { return Text(Strong, c.cell(&total).String()) }), nil)
	return o.print(w, append(lines, usageNotes(r, o)...))
}

func usageColumns(r *board.UsageReport, total *board.UsageRow, now time.Time) []usageColumn {
	tokens := func(heading string, role Role, drop int, count func(*board.Usage) int64) usageColumn {
		return usageColumn{heading: heading, figure: true, drop: drop, cell: func(row *board.UsageRow) Line {
			if count(&row.Usage) == 0 {
				return Text(Faint, "-")
			}
			return Text(role, Tokens(count(&row.Usage)))
		}}
	}
	agentCells := 0
	for i := range r.Rows {
		agentCells = max(agentCells, strings.IndexByte(r.Rows[i].Key, ':'))
	}
	columns := []usageColumn{{heading: strings.ToUpper(lang.Term(r.By)), cell: func(row *board.UsageRow) Line {
		if row == total {
			return Text(Plain, lang.T("Total"))
		}
		return usageLabel(r.By, row, agentCells, now)
	}}}
	if r.By == board.BySession {
		columns = append(columns,
			usageColumn{heading: lang.T("PROJECT"), drop: 2, cell: func(row *board.UsageRow) Line { return Text(Place, row.Project).Cut(shortestLabel) }},
			usageColumn{heading: "ID", drop: 1, cell: func(row *board.UsageRow) Line { return Text(Faint, endOfID(row.Key)) }})
	}
	columns = append(columns,
		tokens(lang.T("INPUT"), Faint, 4, func(u *board.Usage) int64 { return u.Input }),
		tokens(lang.T("CACHE WRITE"), Faint, 5, func(u *board.Usage) int64 { return u.CacheWrite }),
		tokens(lang.T("CACHE READ"), Faint, 5, func(u *board.Usage) int64 { return u.CacheRead }),
		tokens(lang.T("OUTPUT"), Faint, 4, func(u *board.Usage) int64 { return u.Output }),
		tokens(lang.T("TOKENS"), Plain, 0, (*board.Usage).Total))
	if r.Total.UnpricedTokens > 0 {
		columns = append(columns, tokens(lang.T("UNPRICED"), Caution, 0, func(u *board.Usage) int64 { return u.UnpricedTokens }))
	}
	return append(columns, usageColumn{heading: lang.T("COST"), figure: true, cell: func(row *board.UsageRow) Line {
		if row.Usage.CostUSD == nil {
			return Text(Caution, lang.T("no price"))
		}
		cost := Text(Strong, exactDollars(*row.Usage.CostUSD))
		switch { // the cents stay in line
		case row.Usage.UnpricedTokens > 0:
			return cost.Add(Strong, "+")
		case r.Total.UnpricedTokens > 0:
			return cost.Space(1)
		}
		return cost
	}})
}

func usageLabel(by board.Grouping, row *board.UsageRow, agentCells int, now time.Time) Line {
	switch by {
	case board.ByDay:
		day, _ := time.Parse(time.DateOnly, row.Key)
		if row.Key == now.Format(time.DateOnly) {
			return Text(Accent, row.Key+" "+lang.Date("Mon", day))
		}
		return Text(Plain, row.Key).Add(Faint, " "+lang.Date("Mon", day))
	case board.BySession:
		agent, _, _ := strings.Cut(row.Key, ":")
		return Text(Faint, agent).Space(agentCells-len(agent)+1).Add(Plain, cmp.Or(row.Title, lang.T("(untitled)")))
	}
	if row.Key == "" {
		return Text(Faint, lang.T("(unknown)"))
	}
	return Text(Plain, row.Key)
}

// endOfID is enough of a session's id for `show`.
func endOfID(key string) string {
	_, id, _ := strings.Cut(key, ":")
	runes := []rune(id)
	return string(runes[max(len(runes)-8, 0):])
}

// fitUsage drops columns and shortens the first until the table fits, and returns the room for the bars.
func fitUsage(columns []usageColumn, width int) ([]usageColumn, int) {
	if width == 0 {
		return columns, longestBar
	}
	spare := func() int {
		left := width
		for _, c := range columns {
			left -= c.width + usageGap
		}
		return left
	}
	columns[0].width = min(columns[0].width, longestLabel)
	const roomy = 32
	for spare()+max(columns[0].width-roomy, 0) < shortestBar {
		first := slices.MaxFunc(columns, func(a, b usageColumn) int { return a.drop - b.drop }).drop
		if first == 0 {
			break
		}
		columns = slices.DeleteFunc(columns, func(c usageColumn) bool { return c.drop == first })
	}
	columns[0].width -= max(min(shortestBar-spare(), columns[0].width-shortestLabel), 0)
	columns[0].width -= max(min(-spare()-usageGap, columns[0].width-Width(lang.T("Total"))), 0) // the cost comes before the bar and the label
	return columns, min(max(spare(), 0), longestBar)
}

// exactDollars keeps the cents, so that a column lines up: "$1,204.50".
func exactDollars(usd float64) string {
	if usd < 1 {
		return Dollars(usd)
	}
	digits := strconv.FormatFloat(usd, 'f', 2, 64)
	for at := len(digits) - len("000.00"); at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return "$" + digits
}

// UsagePeriod says what a query covers, such as "from 2026-12-01 through 2026-12-24"; "" for all time.
func UsagePeriod(q board.UsageQuery, zone *time.Location) string {
	const minutes = "2006-01-02 15:04"
	since, until := q.Since.In(zone), q.Until.In(zone)
	from, lastDay := strings.TrimSuffix(since.Format(minutes), " 00:00"), until.Add(-1).Format(time.DateOnly)
	switch wholeDays := until.Day() != until.Add(-1).Day(); {
	case since.IsZero() && until.IsZero():
		return ""
	case until.IsZero():
		return lang.T("from {0}", from)
	case since.IsZero() && wholeDays:
		return lang.T("through {0}", lastDay)
	case since.IsZero():
		return lang.T("until {0}", until.Format(minutes))
	case wholeDays:
		return lang.T("from {0} through {1}", from, lastDay)
	default:
		return lang.T("from {0} until {1}", from, until.Format(minutes))
	}
}

func usageNotes(r *board.UsageReport, o Options) (lines []Line) {
	if period := UsagePeriod(r.UsageQuery, o.Now.Location()); period != "" {
		lines = Wrap(Faint, lang.T("Usage {0}, local time.", period), o.Width)
	}
	lines = append(lines, Wrap(Faint, lang.T("At API prices. On a subscription this is an API equivalent, not what you pay."), o.Width)...)
	if len(r.Unpriced) > 0 {
		models := slices.Clone(r.Unpriced)
		models[0] = cmp.Or(models[0], lang.T("an unknown model"))
		lines = append(lines, Wrap(Caution, lang.T("The cost leaves out {0}: add [[prices]] to config.toml.", strings.Join(models, ", ")), o.Width)...)
	}
	return lines
}

// ReadingProgress is one line that tells how far a long read is.
func ReadingProgress(read, total int64, o Options) string {
	percent := int(100 * read / max(total, 1))
	line := Text(Plain, lang.T("Reading history")+" ").Join(meter(Busy, percent, 16)).
		Add(Plain, " "+lang.T("{0} of {1}", Bytes(read), Bytes(total))).Add(Faint, "  "+lang.T("Ctrl-C keeps what is read"))
	var out strings.Builder
	_ = o.print(&out, []Line{line}) // a Builder does not fail
	return strings.TrimSuffix(out.String(), "\n")
}
