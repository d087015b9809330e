package when

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

const (
	day = 24 * time.Hour
	// longest keeps a huge count from overflowing.
	longest = float64(math.MaxInt64 / 2)
)

// parseAgo reads a length of time back from now, such as "1d12h" or "3 weeks ago".
// A day is 24 hours; months and years follow the calendar.
func parseAgo(words string, now time.Time) (Span, error) {
	if ago, err := time.ParseDuration(words); err == nil && ago > 0 {
		return instant(now.Add(-ago)), nil
	}
	rest := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(words, "last "), " ago"), " ", "")
	rest, negative := strings.CutPrefix(rest, "-")
	var ago, months float64
	for first := true; first || rest != ""; first = false {
		afterNumber := strings.TrimLeft(rest, "0123456789.")
		count, err := strconv.ParseFloat(rest[:len(rest)-len(afterNumber)], 64)
		rest = strings.TrimLeftFunc(afterNumber, func(r rune) bool { return r > '9' })
		unit := afterNumber[:len(afterNumber)-len(rest)]
		length, inMonths := lengthOf(strings.ToLower(unit))
		switch {
		case err != nil || length == 0 && inMonths == 0:
			return Span{}, errOtherForm
		case unit == "M":
			return Span{}, fmt.Errorf("is ambiguous: write %[1]vm for minutes or %[1]vmo for months", count)
		}
		ago, months = ago+count*float64(length), months+count*inMonths
	}
	switch {
	case negative:
		return Span{}, errors.New("is not in the past: a duration counts back from now, with no sign")
	case months != math.Trunc(months):
		return Span{}, errors.New("is not a whole number of months")
	}
	return instant(monthsBefore(now, int(min(months, 1200))).Add(-time.Duration(min(ago, longest)))), nil
}

func lengthOf(unit string) (length time.Duration, months float64) {
	switch unit {
	case "s", "sec", "secs", "second", "seconds":
		return time.Second, 0
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute, 0
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour, 0
	case "d", "day", "days":
		return day, 0
	case "w", "wk", "wks", "week", "weeks":
		return 7 * day, 0
	case "mo", "month", "months":
		return 0, 1
	case "y", "yr", "yrs", "year", "years":
		return 0, 12
	}
	return 0, 0
}

// monthsBefore stops at the end of a shorter month, where AddDate would run into the next.
func monthsBefore(t time.Time, months int) time.Time {
	before := t.AddDate(0, -months, 0)
	if before.Day() != t.Day() {
		return before.AddDate(0, 0, -before.Day())
	}
	return before
}
