// Package when reads dates and durations as people type them.
package when

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Examples is for the help of a flag.
const Examples = "90m, 36h, 7d, 2w, yesterday, monday, 2026-12-01 or 2026-12"

// Span is the time that some words name. End is the first moment after it, and
// equals Start if they name an instant.
type Span struct{ Start, End time.Time }

// Start returns the first moment of what text names, in now's time zone.
func Start(text string, now time.Time) (time.Time, error) {
	span, err := Parse(text, now)
	return span.Start, err
}

// End returns the first moment after what text names, so that a period that
// ends with "2026-12" includes all of December.
func End(text string, now time.Time) (time.Time, error) {
	span, err := Parse(text, now)
	return span.End, err
}

// errOtherForm means that the text is not of the form that a parser reads.
var errOtherForm = errors.New("is neither a duration nor a date; try " + Examples)

// Parse reads a time ago, a named day, a date, a month, a year or an instant. An
// error begins with the quoted text, so that a flag's name can go before it.
func Parse(text string, now time.Time) (span Span, err error) {
	words := strings.Join(strings.Fields(text), " ")
	for _, parse := range [...]func(string, time.Time) (Span, error){parseNamed, parseDate, parseClock, parseAgo, parseRegional} {
		if span, err = parse(words, now); !errors.Is(err, errOtherForm) {
			break
		}
	}
	if err != nil {
		return Span{}, fmt.Errorf("%q %w", text, err)
	}
	return span, nil
}

// Day returns the calendar day that lies some days after t's, in t's time zone.
func Day(t time.Time, days int) Span {
	year, month, day := t.Date()
	return Span{midnight(year, month, day+days, t.Location()), midnight(year, month, day+days+1, t.Location())}
}

// Month returns the calendar month that lies some months after t's.
func Month(t time.Time, months int) Span {
	month := t.Month() + time.Month(months)
	return Span{midnight(t.Year(), month, 1, t.Location()), midnight(t.Year(), month+1, 1, t.Location())}
}

// midnight returns the first moment of a day. Where the clocks change at that
// hour, 00:00 does not exist or comes twice, and time.Date may give either side.
func midnight(year int, month time.Month, day int, zone *time.Location) time.Time {
	t := time.Date(year, month, day, 0, 0, 0, 0, zone)
	wanted := time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Day()
	if _, change := t.ZoneBounds(); t.Day() != wanted {
		return change
	}
	if before := t.Add(-time.Second); before.Day() == wanted {
		hour, minute, second := before.Clock()
		return t.Add(-time.Duration(hour*3600+minute*60+second+1) * time.Second)
	}
	return t
}

func instant(t time.Time) Span { return Span{t, t} }

func parseNamed(words string, now time.Time) (Span, error) {
	words = strings.ToLower(words)
	sinceMonday := (int(now.Weekday()) + 6) % 7
	switch words {
	case "now":
		return instant(now), nil
	case "today":
		return Day(now, 0), nil
	case "yesterday":
		return Day(now, -1), nil
	case "this week":
		return Span{Day(now, -sinceMonday).Start, Day(now, 6-sinceMonday).End}, nil
	case "last week":
		return Span{Day(now, -sinceMonday-7).Start, Day(now, -sinceMonday).Start}, nil
	case "this month":
		return Month(now, 0), nil
	case "last month":
		return Month(now, -1), nil
	}
	name, last := strings.CutPrefix(words, "last ")
	names := func(full string) bool { return len(name) >= 3 && strings.HasPrefix(strings.ToLower(full), name) }
	first := 0
	if last { // "last friday" is never today
		first = 1
	}
	for ago := first; ago < first+12; ago++ {
		if day := Day(now, -ago); names(day.Start.Weekday().String()) {
			return day, nil
		}
		if month := Month(now, -ago); names(month.Start.Month().String()) {
			return month, nil
		}
	}
	return Span{}, errOtherForm
}
