// Package later runs a question to another program in the background, so that
// one that hangs cannot hold up the board.
package later

import "time"

// patience is how long an asker who has an older answer waits for a new one.
const patience = 30 * time.Millisecond

// Answer holds the latest result of a question that is asked again and again.
// It belongs to one goroutine. The question must set its own deadline.
type Answer[T any] struct {
	Value T         // the last good result
	At    time.Time // when that was asked for; zero if there is none yet
	Err   error     // of the last attempt
	Tried time.Time // when the last attempt that has ended began

	running   *attempt[T]
	following *following[T]
}

type attempt[T any] struct {
	began   time.Time
	overdue bool // it was waited for once already
	done    chan struct{}
	value   T
	err     error
}

// Ask starts the question, unless it is still running. If nobody is waiting any
// longer when it ends, wake is called.
func (a *Answer[T]) Ask(now time.Time, wake func(), question func() (T, error)) {
	if a.running != nil {
		return
	}
	if a.following != nil {
		a.following.overtaken.Store(true)
	}
	this := &attempt[T]{began: now, done: make(chan struct{})}
	a.running = this
	go func() {
		this.value, this.err = question()
		select {
		case this.done <- struct{}{}:
		default:
			close(this.done)
			wake()
		}
	}()
}

// Wait takes in the running question's result. It waits to the end for the very
// first one, briefly for later ones, and not at all after a failure.
func (a *Answer[T]) Wait() {
	this := a.running
	if this == nil {
		return
	}
	switch {
	case a.Tried.IsZero():
		<-this.done
	case !this.endsWithin(a.patience()):
		this.overdue = true
		return
	}
	a.running, a.Tried, a.Err = nil, this.began, this.err
	if this.err == nil {
		a.Value, a.At = this.value, this.began
	}
}

// Running reports whether a question has not been answered yet.
func (a *Answer[T]) Running() bool { return a.running != nil }

func (a *Answer[T]) patience() time.Duration {
	if a.Err != nil || a.running.overdue {
		return 0
	}
	return patience
}

func (t *attempt[T]) endsWithin(limit time.Duration) bool {
	select {
	case <-t.done:
		return true
	default:
	}
	if limit == 0 {
		return false
	}
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-t.done:
		return true
	case <-timer.C:
		return false
	}
}
