package proc

import (
	"testing"
	"time"
)

func TestAProcessStartsByTheClockOfItsDay(t *testing.T) {
	noon := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	var b boots
	b.note(noon, time.Hour)
	b.note(noon.Add(time.Minute+time.Second), time.Hour+time.Minute) // it drifts
	b.note(noon.Add(-24*time.Hour+2*time.Minute), time.Hour+2*time.Minute)
	for uptime, want := range map[time.Duration]time.Time{
		0: noon.Add(-time.Hour), time.Hour + time.Second: noon.Add(time.Second), 2 * time.Hour: noon.Add(-23 * time.Hour),
	} {
		if got := b.clockAt(uptime); !got.Equal(want) {
			t.Errorf("%v after the boot it was %v, want %v", uptime, got, want)
		}
	}
}
