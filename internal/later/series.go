package later

import (
	"sync/atomic"
	"time"
)

// lateness is how far a series may fall behind its pace, and still be relied on.
const lateness = 100 * time.Millisecond

// Series is a question that one run of a program answers again and again.
type Series[T any] struct {
	Pace time.Duration
	// Run gives at least one answer or an error. The nth answer is found no sooner than n paces after the start.
	Run func(answer func(T)) error
	// News reports whether an answer is worth a wake-up.
	News func(before, after T) bool
}

type following[T any] struct {
	pace   time.Duration
	latest atomic.Pointer[reading[T]]
	over   atomic.Bool
	// overtaken means that a single question came between two answers, so the next may be news though they agree.
	overtaken atomic.Bool
}

type reading[T any] struct {
	value T
	at    time.Time
}

// Follow is Ask for the first answer of a series. It calls wake for each later one that is news, and at the end.
func (a *Answer[T]) Follow(now time.Time, wake func(), series Series[T]) {
	if a.running != nil {
		return
	}
	var (
		f       = &following[T]{pace: series.Pace}
		first   T
		failure error
		begun   = make(chan struct{})
	)
	go func() {
		var last T
		answers, started := 0, time.Now()
		err := series.Run(func(value T) {
			if answers == 0 {
				first = value
				close(begun)
			} else {
				// It may have lain in a pipe, so the time that it came says little.
				f.latest.Store(&reading[T]{value, now.Add(min(time.Duration(answers)*f.pace, time.Since(started)))})
				if f.overtaken.Swap(false) || series.News(last, value) {
					wake()
				}
			}
			answers, last = answers+1, value
		})
		if f.over.Store(true); answers == 0 {
			failure = err
			close(begun)
		} else {
			wake()
		}
	}()
	a.Ask(now, wake, func() (T, error) {
		<-begun
		return first, failure
	})
	a.following = f
}

// Followed takes in a series' latest answer, and reports whether the series keeps the value no older than maxAge.
func (a *Answer[T]) Followed(now time.Time, maxAge time.Duration) bool {
	f := a.following
	if f == nil || a.running != nil {
		return false
	}
	if latest := f.latest.Load(); latest != nil && latest.at.After(a.Tried) {
		a.Value, a.At, a.Tried, a.Err = latest.value, latest.at, latest.at, nil
	}
	return !f.over.Load() && f.pace <= maxAge && now.Sub(a.At) < f.pace+lateness
}
