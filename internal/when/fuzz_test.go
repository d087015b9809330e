package when

import (
	"strconv"
	"strings"
	"testing"
	"time"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "90m", "last 2 weeks", "1y2mo ago", "9999999999d", "monday", "2026-12", "2026-12-01 09:30", "25.12.2026", "9:30"} {
		f.Add(seed)
	}
	now := time.Date(2026, 3, 31, 12, 0, 0, 0, time.FixedZone("", -3*3600))
	f.Fuzz(func(t *testing.T, typed string) {
		span, err := Parse(typed, now)
		if err != nil && !strings.HasPrefix(err.Error(), strconv.Quote(typed)) || span.End.Before(span.Start) {
			t.Errorf("%q is %v, %v", typed, span, err)
		}
		if ago, err := parseAgo(typed, now); err == nil && ago.Start.After(now) {
			t.Errorf("%q ago is %v", typed, ago.Start)
		}
	})
}
