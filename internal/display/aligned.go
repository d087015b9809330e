package display

import (
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/lang"
)

// aligned sets rows of cells in columns. Those named are aligned to the right, and one that is empty throughout takes no room.
func aligned(rows [][]Line, right ...int) []Line {
	var widths []int
	for _, row := range rows {
		for c, cell := range row {
			if c == len(widths) {
				widths = append(widths, 0)
			}
			widths[c] = max(widths[c], cell.Width())
		}
	}
	lines := make([]Line, len(rows))
	for i, row := range rows {
		owed := 0 // spaces before the next text, so that none trail the line
		for c, cell := range row {
			before, after := 0, widths[c]-cell.Width()
			if slices.Contains(right, c) {
				before, after = after, 0
			}
			if owed += before; len(cell) > 0 {
				lines[i], owed = lines[i].Space(owed).Join(cell), 0
			}
			if widths[c] > 0 {
				owed += after + 2
			}
		}
	}
	return lines
}

// Duration is a length of time in at most two units: "45s", "4m 10s", "2h 5m", "3d".
func Duration(d time.Duration) string {
	units := []time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second}
	d = d.Round(time.Second)
	for i, unit := range units[:len(units)-1] {
		if d < unit {
			continue
		}
		whole, next := inUnits(d, unit), units[i+1]
		if rest := d % unit; rest >= next {
			return whole + " " + inUnits(rest, next)
		}
		return whole
	}
	return inUnits(d, time.Second)
}

// Moment is a local time, with as much of its date as tells it from others: "14:05", "Tue 14:05", "2026-03-04 14:05".
func (c *Clock) Moment(t time.Time) string {
	const sameWeek = 6 * 24 * time.Hour
	switch t = t.In(c.Now.Location()); {
	case t.Year() == c.Now.Year() && t.YearDay() == c.Now.YearDay():
		return t.Format("15:04")
	case t.Sub(c.Now).Abs() < sameWeek:
		return lang.Date("Mon 15:04", t)
	}
	return t.Format("2006-01-02 15:04")
}
