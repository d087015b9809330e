package when

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func zone(t *testing.T, name string) *time.Location {
	t.Helper()
	location, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return location
}

func TestWhatPeopleType(t *testing.T) {
	now := time.Date(2026, 12, 25, 9, 30, 0, 0, zone(t, "Europe/Berlin")) // a Friday
	for want, texts := range map[string][]string{
		"2026-12-25 09:30":                    {"now", "0d"},
		"2026-12-25 08:00":                    {"90m", "1h30m", "1.5h", "90 minutes ago", "8:00", "8am", "2026-12-25T07:00:00Z", "2026-12-25 08:00"},
		"2026-12-24 17:00":                    {"17:00", "5pm", "2026-12-24t11:00:00-05:00"},
		"2026-12-23 21:30":                    {"36h", "1d12h", "1.5d"},
		"2026-12-18 09:30":                    {"7d", " 7D ", "1w", "7 days", "last 7 days"},
		"2026-09-25 09:30":                    {"3mo", "3 months ago"},
		"2026-12-25 00:00 - 2026-12-26 00:00": {"today", "Friday", "25/12/2026", "12/25/2026", "25.12.2026"},
		"2026-12-24 00:00 - 2026-12-25 00:00": {"yesterday", "thu", "thurs"},
		"2026-12-18 00:00 - 2026-12-19 00:00": {"last friday"},
		"2026-12-01 00:00 - 2026-12-02 00:00": {"2026-12-01", "20261201", "2026/12/1", "1 Dec 2026", "December 1, 2026", "dec 1"},
		"2025-12-31 00:00 - 2026-01-01 00:00": {"31 dec"},
		"2026-02-02 00:00 - 2026-02-03 00:00": {"02/02/2026"},
		"2026-12-21 00:00 - 2026-12-28 00:00": {"this week"},
		"2026-12-14 00:00 - 2026-12-21 00:00": {"last week"},
		"2026-12-01 00:00 - 2027-01-01 00:00": {"2026-12", "this month", "december", "Dec 2026"},
		"2026-11-01 00:00 - 2026-12-01 00:00": {"last month", "nov"},
		"2026-01-01 00:00 - 2027-01-01 00:00": {"2026"},
	} {
		for _, text := range texts {
			span, err := Parse(text, now)
			const layout = "2006-01-02 15:04"
			got := span.Start.In(now.Location()).Format(layout)
			if !span.End.Equal(span.Start) {
				got += " - " + span.End.Format(layout)
			}
			if got != want || err != nil {
				t.Errorf("%q is %s, %v; want %s", text, got, err, want)
			}
		}
	}
}

func TestRefusalsGiveTheReason(t *testing.T) {
	for text, want := range map[string]string{
		"01/02/2026": "1 February (2026-02-01) or 2 January (2026-01-02)",
		"12/1":       "ambiguous", "1/2/26": "ambiguous", "3M": "3m for minutes or 3mo for months",
		"7": "7h or 7d", "2026-02-30": "not in the calendar", "13/13/2026": "not in the calendar",
		"-2h": "not in the past", "1.5mo": "whole number", "": "neither", "soon": "neither", "7x": "neither", "NaNd": "neither",
	} {
		if _, err := Parse(text, time.Now()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v; want %q", text, err, want)
		}
	}
}

// In these zones the clocks change at midnight, or by half an hour.
func TestDaysMeetWhereClocksChange(t *testing.T) {
	for _, name := range []string{"America/Santiago", "America/Havana", "Asia/Beirut", "Australia/Lord_Howe", "America/New_York"} {
		for noon := time.Date(2026, 1, 1, 12, 0, 0, 0, zone(t, name)); noon.Year() == 2026; noon = noon.AddDate(0, 0, 1) {
			span, d := Day(noon, 0), noon.Day()
			if span.Start.Day() != d || span.Start.Add(-1).Day() == d || span.End.Day() == d || span.End.Add(-1).Day() != d {
				t.Errorf("%s: the day of %v is %v", name, noon, span)
			}
		}
	}
}

func TestAMonthAgoStaysInThatMonth(t *testing.T) {
	got, _ := Start("1mo", time.Date(2026, 3, 31, 9, 0, 0, 0, time.UTC))
	if want := time.Date(2026, 2, 28, 9, 0, 0, 0, time.UTC); !got.Equal(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
