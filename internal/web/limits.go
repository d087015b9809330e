package web

import (
	"context"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// limits bound what a client can make the server hold or wait for. docs/web.md lists them.
type limits struct {
	connections, streams int
	reads, actions       int // under way at once
	backlog              int // the events that wait for one stream
	headerBytes          int
	bodyBytes            int64

	request time.Duration // to send all of one
	write   time.Duration // to take one answer or event
	idle    time.Duration
	queue   time.Duration // for a read's or an action's turn
	action  time.Duration
	beat    time.Duration
}

func defaultLimits() limits {
	return limits{
		connections: 512, streams: 256, reads: 8, actions: 8, backlog: 32,
		headerBytes: 64 << 10, // a browser sends the cookies of every other server on localhost
		bodyBytes:   1 << 20,
		request:     10 * time.Second, write: 30 * time.Second, idle: time.Minute, queue: 5 * time.Second,
		action: 12 * time.Minute, // more than the longest grace that a kill can be given
		beat:   5 * time.Second,
	}
}

// slots lets as many things run at once as it has room for.
type slots chan struct{}

// take waits for a slot, which the caller then frees.
func (s slots) take(ctx context.Context, patience time.Duration, what string) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-time.After(patience):
		return busy.because("%d %s are under way already", cap(s), what)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s slots) free() { <-s }

// drain waits for all that run, and lets no more begin.
func (s slots) drain() {
	for range cap(s) {
		s <- struct{}{}
	}
}

// crowd counts connections. Those past the limit are told so, and those past twice the limit are just closed.
type crowd struct {
	most int
	open atomic.Int64
}

type surplusKey struct{}

func (c *crowd) admit(ctx context.Context, conn net.Conn) context.Context {
	open := int(c.open.Add(1))
	if open > 2*c.most {
		_ = conn.Close()
	}
	return context.WithValue(ctx, surplusKey{}, open > c.most)
}

func (c *crowd) track(_ net.Conn, state http.ConnState) {
	if state == http.StateClosed {
		c.open.Add(-1)
	}
}

func isSurplus(r *http.Request) bool { return r.Context().Value(surplusKey{}) == true }
