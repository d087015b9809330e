package notify

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

func TestASenderThatTakesOverWithAnOldBoardRepeatsNothing(t *testing.T) {
	state, now := t.TempDir(), at(0)
	newSender := func() *Sender {
		s := New(Options{
			StateDir: state, Getenv: func(string) string { return "" }, Now: func() time.Time { return now },
			Watched: func(context.Context, board.Session) bool { return false },
		})
		s.channels = nil
		return s
	}
	// announced returns when the wait was told of, once a sender has had a board for a second.
	announced := func(s *Sender, b *board.Board) (times []time.Time) {
		s.Offer(b)
		for range 2 {
			s.step(t.Context(), t.Context())
			now = now.Add(time.Second)
		}
		for _, w := range s.ledger.Memory.Waits {
			times = append(times, w.AnnouncedAt)
		}
		return times
	}
	first := &board.Board{At: at(0), Sessions: []board.Session{asks("a", "ls", 0)}}
	second := &board.Board{At: at(2), Sessions: []board.Session{asks("a", "ls", 2)}}

	holder := newSender()
	announced(holder, first)
	want := announced(holder, second)
	if len(want) != 1 || !want[0].Equal(at(3)) {
		t.Fatalf("the second prompt was told of at %v", want)
	}
	holder.leave(func() {})

	resumed := newSender()
	defer resumed.leave(func() {})
	announced(resumed, first)
	if got := announced(resumed, &board.Board{At: now, Sessions: second.Sessions}); !slices.EqualFunc(got, want, time.Time.Equal) {
		t.Errorf("it was told of again at %v", got)
	}
}
