// Package demo supplies a board of sample sessions, for someone who has no agent
// running. It touches no file and no process.
package demo

import (
	"context"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

// Board returns the live sample sessions as they are when a demo starts.
func Board(now time.Time) *board.Board { return boardAt(now, now, false, &deeds{}) }

// Backend plays the sample sessions to a live board.
type Backend struct {
	Records
	boards chan *board.Board
	wake   chan struct{}

	mu        sync.Mutex
	showEnded bool
	deeds     deeds
}

// New starts a demo, which runs until ctx is done.
func New(ctx context.Context) *Backend {
	b := &Backend{boards: make(chan *board.Board), wake: make(chan struct{}, 1), deeds: deeds{
		seen: map[string]time.Time{}, hidden: map[string]time.Time{}, names: map[string]string{}, turns: map[string][]turn{},
		killed: map[int]bool{}, kept: map[int]bool{},
	}}
	start := time.Now()
	b.Records = Records{func() *board.Board { return b.current(start, true) }}
	go b.play(ctx, start)
	return b
}

func (b *Backend) play(ctx context.Context, start time.Time) {
	defer close(b.boards)
	ticker := time.NewTicker(beatLength)
	defer ticker.Stop()
	out := b.boards // nil once the latest board has been taken
	for latest := b.current(start, false); ; {
		select {
		case out <- latest:
			out = nil
			continue
		case <-ticker.C:
		case <-b.wake:
		case <-ctx.Done():
			return
		}
		out, latest = b.boards, b.current(start, false)
	}
}

func (b *Backend) current(start time.Time, withEnded bool) *board.Board {
	b.mu.Lock()
	defer b.mu.Unlock()
	return boardAt(start, time.Now(), b.showEnded || withEnded, &b.deeds)
}

func (b *Backend) change(apply func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	apply()
	select {
	case b.wake <- struct{}{}:
	default: // a new board is already due
	}
}

// Boards delivers the latest board, and is closed when the demo stops.
func (b *Backend) Boards() <-chan *board.Board { return b.boards }

// ShowEnded says whether later boards include ended sessions.
func (b *Backend) ShowEnded(show bool) { b.change(func() { b.showEnded = show }) }

// Jump only explains that there is nowhere to go.
func (b *Backend) Jump(context.Context, board.Session) (control.Arrival, error) {
	return control.Arrival{Message: "This is sample data. With a real session, you would be in its terminal now."}, nil
}
