package tui

import (
	"context"
	"maps"
	"time"

	tea "charm.land/bubbletea/v2"
)

// need is how a frame asks for something that must be read. The read runs on a goroutine of
// its own; the first frame that no longer asks cancels it, and forgets the result.
type need struct {
	key   any           // comparable, and of a type of its own
	stamp any           // comparable; when it changes, the thing is read again
	gap   time.Duration // but no sooner than this after the last read
	every time.Duration // it is also read again after this long, unless that is 0
	// urgent spares a slow read the rest that it would get.
	urgent bool
}

// restFactor keeps a slow read that repeats to a small share of one core.
const restFactor = 20

type reading struct {
	value       any // of the last read that succeeded
	err         error
	done, asked bool
	stamp       any
	endedAt     time.Time
	took        time.Duration
	cancel      context.CancelFunc // nil unless it is under way
}

type readings struct {
	all     map[any]*reading
	started []tea.Cmd // by the frame being laid out
}

type readMsg struct {
	reading *reading
	value   any
	err     error
	began   time.Time
	arrived func()
}

// answer is what is known so far. A value stays while it is read again, and when that fails.
type answer[T any] struct {
	value T
	err   error
	done  bool // some read has ended
}

func read[T any](m *model, n need, fetch func(context.Context) (T, error)) answer[T] {
	return readThen(m, n, fetch, func(T) {})
}

// readThen also passes each new value to arrived, on the model's goroutine.
func readThen[T any](m *model, n need, fetch func(context.Context) (T, error), arrived func(T)) answer[T] {
	r := m.readings.all[n.key]
	if r == nil {
		r = new(reading)
		m.readings.all[n.key] = r
	}
	if r.asked = true; r.cancel == nil && m.isDue(r, n) {
		ctx, cancel := context.WithCancel(m.ctx)
		r.stamp, r.cancel = n.stamp, cancel
		began := m.clock.Now
		m.readings.started = append(m.readings.started, func() tea.Msg {
			defer cancel()
			value, err := fetch(ctx)
			return readMsg{r, value, err, began, func() { arrived(value) }}
		})
	}
	value, _ := r.value.(T)
	return answer[T]{value, r.err, r.done}
}

// isDue books a frame for when a read will be due, if it is not yet.
func (m *model) isDue(r *reading, n need) bool {
	wait := n.gap
	switch {
	case !r.done, m.clock.Now.Before(r.endedAt): // the clock was set back
		return true
	case r.stamp != n.stamp:
	case n.every == 0:
		return false
	default:
		wait = n.every
	}
	if !n.urgent {
		wait = max(wait, min(restFactor*r.took, time.Minute))
	}
	due := r.endedAt.Add(wait)
	if m.clock.Now.Before(due) {
		m.clock.ChangesAt(due)
		return false
	}
	return true
}

func (m *model) takeReading(msg readMsg) {
	r := msg.reading
	if r.cancel == nil { // it was given up
		return
	}
	r.cancel, r.done, r.err, r.endedAt, r.took = nil, true, msg.err, m.clock.Now, m.clock.Now.Sub(msg.began)
	if msg.err == nil {
		r.value = msg.value
		msg.arrived()
	}
}

// settle gives up what the frame did not ask for, and returns the reads that it started.
func (rs *readings) settle() tea.Cmd {
	maps.DeleteFunc(rs.all, func(_ any, r *reading) bool {
		asked := r.asked
		if r.asked = false; !asked && r.cancel != nil {
			r.cancel()
			r.cancel = nil
		}
		return !asked
	})
	started := rs.started
	rs.started = nil
	return tea.Batch(started...)
}
