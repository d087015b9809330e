package web

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// hub holds the latest board, and tells every stream what changes. With no stream, it encodes nothing.
type hub struct {
	Options
	limits limits
	latest atomic.Pointer[board.Board]
	ready  chan struct{} // closed at the first board

	mu        sync.Mutex
	followers map[follower]bool
	told      *snapshot // what the followers have been told
}

// follower is the events that wait for one stream. They are shared, and never changed.
type follower chan []byte

func newHub(o Options, limits limits) *hub {
	return &hub{Options: o, limits: limits, ready: make(chan struct{}), followers: map[follower]bool{}}
}

func (h *hub) run(ctx context.Context, boards <-chan *board.Board) error {
	beats := time.NewTicker(h.limits.beat)
	defer beats.Stop()
	for {
		beat := false
		select {
		case b, open := <-boards:
			if !open {
				return ErrStopped
			}
			if h.latest.Swap(b) == nil {
				close(h.ready)
			}
		case <-beats.C:
			beat = true
		case <-ctx.Done():
			return nil
		}
		if err := h.tell(beat); err != nil {
			return err
		}
	}
}

// board waits for the first one.
func (h *hub) board(ctx context.Context) (*board.Board, error) {
	select {
	case <-h.ready:
		return h.latest.Load(), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// tell looks for a change at a beat too, as a quiet begins and ends without a new board.
func (h *hub) tell(beat bool) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.followers) == 0 {
		return nil
	}
	change, err := h.advance()
	if change != nil {
		h.broadcast(change)
	}
	if beat {
		h.broadcast(h.beat())
	}
	return err
}

func (h *hub) advance() (change []byte, err error) {
	var (
		until time.Time
		quiet bool
	)
	if h.Quiet != nil {
		until, quiet = h.Quiet()
	}
	next, err := snapshotOf(h.latest.Load(), until, quiet, h.told)
	if err == nil && h.told != nil {
		change, err = next.changeSince(h.told)
	}
	if err != nil {
		return nil, fmt.Errorf("encode the board: %w", err)
	}
	h.told = next
	return change, nil
}

func (h *hub) beat() []byte {
	return event("beat", fmt.Appendf(nil, `{"now_ms":%d}`, h.Now().UnixMilli()))
}

// broadcast never waits. A follower that is too far behind starts again from the whole board.
func (h *hub) broadcast(event []byte) {
	for f := range h.followers {
		select {
		case f <- event:
		default:
			f.clear()
			f <- h.told.whole()
		}
	}
}

func (f follower) clear() {
	for {
		select {
		case <-f:
		default:
			return
		}
	}
}

// follow returns a follower that begins with the whole board. The caller leaves.
func (h *hub) follow(ctx context.Context) (follower, error) {
	if _, err := h.board(ctx); err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.followers) >= h.limits.streams {
		return nil, busy.because("%d pages are open already", h.limits.streams)
	}
	if h.told == nil {
		if _, err := h.advance(); err != nil {
			return nil, err
		}
	}
	f := make(follower, h.limits.backlog)
	f <- h.beat()
	f <- h.told.whole()
	h.followers[f] = true
	return f, nil
}

func (h *hub) leave(f follower) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if delete(h.followers, f); len(h.followers) == 0 {
		h.told = nil
	}
}
