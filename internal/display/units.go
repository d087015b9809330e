package display

import (
	"fmt"
	"strconv"
	"time"

	"github.com/flocktop/flocktop/internal/lang"
)

// Clock writes ages as of Now, and remembers when the first of them will read differently.
type Clock struct {
	Now  time.Time
	Next time.Time // zero until an age has been written
	// Leeway is how late an age may change, so that a frame that is drawn anyway can bring it.
	Leeway time.Duration
}

// Age is the time since a moment, in one coarse unit: "<1m", "4m", "2h", "3d".
// It is empty for the zero time. Seconds are left out so that a quiet screen can sleep.
func (c *Clock) Age(since time.Time) string {
	if since.IsZero() {
		return ""
	}
	const day = 24 * time.Hour
	elapsed := max(c.Now.Sub(since), 0)
	unit := time.Minute
	switch {
	case elapsed >= 2*day:
		unit = day
	case elapsed >= time.Hour:
		unit = time.Hour
	}
	c.ChangesAt(c.Now.Add(unit - elapsed%unit + c.Leeway))
	if elapsed < time.Minute {
		return "<" + inUnits(unit, unit)
	}
	return inUnits(elapsed, unit)
}

// inUnits writes the whole seconds, minutes, hours or days of a length of time.
func inUnits(d, unit time.Duration) string {
	switch n := int(d / unit); unit {
	case time.Second:
		return lang.T("{0}s", n)
	case time.Minute:
		return lang.T("{0}m", n)
	case time.Hour:
		return lang.T("{0}h", n)
	default:
		return lang.T("{0}d", n)
	}
}

// ChangesAt notes that something shown will change at t.
func (c *Clock) ChangesAt(t time.Time) {
	if c.Next.IsZero() || t.Before(c.Next) {
		c.Next = t
	}
}

func (c *Clock) ago(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return lang.T("{0} ago", c.Age(t))
}

// stamp is a local time of day, with the date unless that is today's.
func (c *Clock) stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	t = t.In(c.Now.Location())
	if t.Year() == c.Now.Year() && t.YearDay() == c.Now.YearDay() {
		return t.Format(time.TimeOnly)
	}
	return t.Format(time.DateTime)
}

// Bytes is a size in binary units: "171M", "2.6G".
func Bytes(n int64) string { return scaled(n, 1024, "B", "K", "M", "G", "T") }

// Tokens is a count in decimal units: "950", "96k", "1.2M".
func Tokens(n int64) string { return scaled(n, 1000, "", "k", "M", "B", "T") }

// scaled keeps a figure within three digits and a unit.
func scaled(n int64, base float64, units ...string) string {
	value, unit := float64(n), 0
	for value >= 999.5 && unit < len(units)-1 {
		value /= base
		unit++
	}
	decimals := 0
	if unit > 0 && value < 9.95 {
		decimals = 1
	}
	return strconv.FormatFloat(value, 'f', decimals, 64) + units[unit]
}

// Dollars is a cost: "$2.10", "$140", and "<$0.01" for what would round to nothing.
func Dollars(usd float64) string {
	switch {
	case usd > 0 && usd < 0.005:
		return "<$0.01"
	case usd >= 99.995:
		return "$" + strconv.FormatFloat(usd, 'f', 0, 64)
	}
	return "$" + strconv.FormatFloat(usd, 'f', 2, 64)
}

// Percent is a whole percentage.
func Percent(p float64) string { return strconv.Itoa(int(p+0.5)) + "%" }

// known formats a figure that may be missing.
func known[T any](value *T, format func(T) string) string {
	if value == nil {
		return ""
	}
	return format(*value)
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

// Took is how long something took: "0.4s", "12s", "3m05s", "2h10m". It is empty for what is too short to matter.
func Took(d time.Duration) string {
	seconds := int(d.Round(time.Second).Seconds())
	switch {
	case d < 100*time.Millisecond:
		return ""
	case seconds < 10:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	}
	return fmt.Sprintf("%dh%02dm", seconds/3600, seconds/60%60)
}
