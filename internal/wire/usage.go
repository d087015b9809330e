package wire

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/board"
)

// UsageReport is `usage --json`.
type UsageReport struct {
	Schema         int            `json:"schema"`
	By             board.Grouping `json:"by"`
	Since          *string        `json:"since"`
	Until          *string        `json:"until"`
	Rows           []UsageRow     `json:"rows"`
	Total          Usage          `json:"total"`
	UnpricedModels []string       `json:"unpriced_models"`
	Limits         []Limit        `json:"limits"`
	Problems       []string       `json:"problems"`
}

// UsageRow is the sum for one key.
type UsageRow struct {
	Key *string `json:"key"`
	*UsageSession
	Usage
}

// UsageSession is what a session's row has besides.
type UsageSession struct {
	Title   *string `json:"title"`
	Project *string `json:"project"`
}

// FromUsageReport converts a report.
func FromUsageReport(r *board.UsageReport) UsageReport {
	return UsageReport{
		Schema: Schema, By: r.By, Since: moment(r.Since), Until: moment(r.Until), Total: *fromUsage(&r.Total),
		UnpricedModels: append([]string{}, r.Unpriced...), Problems: append([]string{}, r.Problems...),
		Limits: FromLimits(r.Limits),
		Rows: all(r.Rows, func(row *board.UsageRow) UsageRow {
			out := UsageRow{Key: known(row.Key), Usage: *fromUsage(&row.Usage)}
			if r.By == board.BySession {
				out.UsageSession = &UsageSession{known(row.Title), known(row.Project)}
			}
			return out
		}),
	}
}

// WriteUsage is Write for a report, which can have too many rows to hold as text.
func WriteUsage(w io.Writer, r *board.UsageReport, indent bool) error {
	if err := json.MarshalWrite(w, FromUsageReport(r), writeOptions(indent)...); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// WriteUsageCSV writes a heading and a line for each row. A cost that is not known is empty.
func WriteUsageCSV(w io.Writer, r *board.UsageReport) error {
	out := csv.NewWriter(w)
	write := func(key, title, project string, figures ...string) {
		cells := []string{key}
		if r.By == board.BySession {
			cells = append(cells, title, project)
		}
		_ = out.Write(append(cells, figures...)) // Error has it
	}
	write(string(r.By), "title", "project", "input", "cache_write", "cache_read", "output", "total", "cost_usd", "unpriced_tokens")
	count := func(n int64) string { return strconv.FormatInt(n, 10) }
	for i := range r.Rows {
		row, u, cost := &r.Rows[i], &r.Rows[i].Usage, ""
		if u.CostUSD != nil {
			cost = strconv.FormatFloat(*u.CostUSD, 'f', 6, 64)
		}
		write(inert(row.Key), inert(row.Title), inert(row.Project),
			count(u.Input), count(u.CacheWrite), count(u.CacheRead), count(u.Output), count(u.Total()), cost, count(u.UnpricedTokens))
	}
	out.Flush()
	return out.Error()
}

// inert puts an apostrophe wherever a spreadsheet could see the start of a formula: at the start
// of the text, and after a semicolon or tab, where one that is set to split on those begins a cell.
func inert(text string) string {
	var out strings.Builder
	atStart := true
	for _, r := range text {
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			out.WriteByte('\'')
		}
		out.WriteRune(r)
		atStart = strings.ContainsRune(";\t\r\n", r) || atStart && (r == '"' || unicode.IsSpace(r))
	}
	return out.String()
}
