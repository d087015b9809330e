package display

import (
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

func TestStatsNameTheirPeriodAndHowMuchOfItWasWatched(t *testing.T) {
	const day = 24 * time.Hour
	now := time.Date(2026, 3, 11, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		until             time.Time
		observed          time.Duration
		heading, coverage string
	}{
		{now, 0, "Since 2026-03-04 12:00 (7d ago)", "none did in this period."},
		{now, 11 * time.Minute, "Since 2026-03-04 12:00 (7d ago)", "11m of this period's 7d (<1%)."},
		{now, 7*day - time.Minute, "Since 2026-03-04 12:00 (7d ago)", "6d 23h of this period's 7d (99%)."},
		{now.Add(-day), 6 * day, "From 2026-03-04 12:00 to Tue 12:00", "the whole period."},
	} {
		var out strings.Builder
		err := WaitStats(&out, &board.WaitStats{Since: now.Add(-7 * day), Until: c.until, Observed: c.observed}, Options{Now: now})
		if got := out.String(); err != nil || !strings.HasPrefix(got, c.heading+"\n") || !strings.HasSuffix(got, c.coverage+"\n") {
			t.Errorf("got %v:\n%s\nwant %q, and at the end %q", err, got, c.heading, c.coverage)
		}
	}
}
