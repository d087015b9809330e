package when

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// earliestYear keeps a small number from passing for a year.
const earliestYear = 1970

// parseDate reads the days, months and years that mean the same everywhere.
func parseDate(words string, now time.Time) (Span, error) {
	zone := now.Location()
	day := func(t time.Time) Span {
		return Span{midnight(t.Year(), t.Month(), t.Day(), zone), midnight(t.Year(), t.Month(), t.Day()+1, zone)}
	}
	months := func(t time.Time, count time.Month) Span {
		return Span{midnight(t.Year(), t.Month(), 1, zone), midnight(t.Year(), t.Month()+count, 1, zone)}
	}
	words = strings.ReplaceAll(words, ",", "")
	t, err := firstLayout(words, time.UTC, "2006-1-2", "2006/1/2", "2006.1.2", "20060102",
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2 2006", "January 2 2006")
	if !errors.Is(err, errOtherForm) {
		return day(t), err
	}
	if t, err := firstLayout(words, time.UTC, "2006-1", "2006/1", "Jan 2006", "January 2006"); err == nil {
		return months(t, 1), nil
	}
	if t, err := firstLayout(words, time.UTC, "2006"); err == nil {
		return months(t, 12), nil
	}
	for year := now.Year(); year >= now.Year()-8; year-- { // the last 29 February can be that far back
		t, err := firstLayout(words+" "+strconv.Itoa(year), time.UTC, "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006")
		if err == nil && !day(t).Start.After(now) {
			return day(t), nil
		}
	}
	return Span{}, errOtherForm
}

// parseClock reads a time of day, alone or after a date. Alone, it is the last time that the clock showed it.
func parseClock(words string, now time.Time) (Span, error) {
	words = strings.ToUpper(words)
	stamp := strings.Replace(words, " ", "T", 1)
	t, err := firstLayout(stamp, now.Location(), time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700",
		"2006-01-02T15:04:05 Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04")
	if !errors.Is(err, errOtherForm) {
		return instant(t), err
	}
	for _, layout := range [...]string{"15:04", "15:04:05", "3PM", "3 PM", "3:04PM", "3:04 PM"} {
		if clock, err := time.Parse(layout, words); err == nil {
			t := time.Date(now.Year(), now.Month(), now.Day(), clock.Hour(), clock.Minute(), clock.Second(), 0, now.Location())
			if t.After(now) {
				t = t.AddDate(0, 0, -1)
			}
			return instant(t), nil
		}
	}
	return Span{}, errOtherForm
}

var errNoSuchDate = errors.New("is not in the calendar")

func firstLayout(words string, zone *time.Location, layouts ...string) (time.Time, error) {
	failure := errOtherForm
	for _, layout := range layouts {
		t, err := time.ParseInLocation(layout, words, zone)
		if err == nil && t.Year() >= earliestYear {
			return t, nil
		}
		if parseErr, ok := errors.AsType[*time.ParseError](err); ok && strings.HasSuffix(parseErr.Message, "out of range") {
			failure = errNoSuchDate
		}
	}
	return time.Time{}, failure
}

// parseRegional reads a date with the year last, if only one order of day and month fits.
func parseRegional(words string, now time.Time) (Span, error) {
	parts := strings.FieldsFunc(words, func(r rune) bool { return r == '/' || r == '.' || r == '-' })
	for _, part := range parts {
		if strings.Trim(part, "0123456789") != "" {
			return Span{}, errOtherForm
		}
	}
	switch {
	case len(parts) == 1 && len(words) <= 3:
		return Span{}, fmt.Errorf("has no unit; try %[1]sh or %[1]sd", parts[0])
	case len(parts) < 2 || len(parts) > 3 || len(parts[0]) > 2:
		return Span{}, errOtherForm
	case len(parts) == 2 || len(parts[2]) != 4:
		return Span{}, errors.New("is ambiguous: write the whole year first, as in 2026-12-01")
	}
	dayFirst, dayErr := parseDate(parts[2]+"-"+parts[1]+"-"+parts[0], now)
	monthFirst, monthErr := parseDate(parts[2]+"-"+parts[0]+"-"+parts[1], now)
	switch {
	case dayErr != nil:
		return monthFirst, monthErr
	case monthErr != nil || dayFirst.Start.Equal(monthFirst.Start):
		return dayFirst, dayErr
	}
	const both = "2 January (2006-01-02)"
	return Span{}, fmt.Errorf("is ambiguous: it can be %s or %s", dayFirst.Start.Format(both), monthFirst.Start.Format(both))
}
