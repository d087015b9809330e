package proc

import (
	"slices"
	"time"
)

// boots turns a time since the boot into the time that the clock showed then, though it has been set since.
// Agents date their files by that clock, and readers compare those dates with a process's start.
type boots []boot

type boot struct {
	from time.Duration // the time since the boot from which it holds
	at   time.Time     // when the machine booted, by the clock as it was set then
	last time.Duration // when it was last seen to hold
}

// note takes a reading of both clocks.
func (b *boots) note(now time.Time, uptime time.Duration) {
	const set = 2 * time.Second // less is drift, or a delay between the two readings
	next := boot{at: now.Add(-uptime).Round(tick).UTC(), last: uptime}
	if n := len(*b); n > 0 {
		current := &(*b)[n-1]
		if next.at.Sub(current.at).Abs() < set {
			current.last = uptime
			return
		}
		next.from = current.last
	}
	*b = append(*b, next)
}

func (b boots) clockAt(uptime time.Duration) time.Time {
	for _, boot := range slices.Backward(b) {
		if uptime >= boot.from {
			return boot.at.Add(uptime)
		}
	}
	return time.Time{}
}
