package notify

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

func silentSender(state string, now *time.Time) *Sender {
	s := New(Options{
		StateDir: state, Getenv: func(string) string { return "" }, Now: func() time.Time { return *now },
		Watched: func(context.Context, board.Session) bool { return false },
	})
	s.channels = nil
	return s
}

func TestASenderThatTakesOverWithAFreshBoardLosesNoTime(t *testing.T) {
	state, now := t.TempDir(), at(0.01)
	holder, standby := silentSender(state, &now), silentSender(state, &now)
	b := &board.Board{At: at(0), Sessions: []board.Session{asks("a", "ls", 0)}}
	holder.Offer(b)
	holder.attend(t.Context(), t.Context())
	now = at(0.2)
	holder.leave(func() {})

	defer standby.leave(func() {})
	standby.Offer(b)
	if next, _ := standby.attend(t.Context(), t.Context()); !next.Equal(at(0.01).Add(settle)) {
		t.Errorf("the alert is due %v after the prompt", next.Sub(at(0)))
	}
}

func TestASenderThatTakesOverWithAnOldBoardRepeatsNothing(t *testing.T) {
	state, now := t.TempDir(), at(0)
	// announced returns when the wait was told of, once a sender has had a board for a second.
	announced := func(s *Sender, b *board.Board) (times []time.Time) {
		s.Offer(b)
		for range 2 {
			s.attend(t.Context(), t.Context())
			now = now.Add(time.Second)
		}
		for _, w := range s.ledger.Memory.Waits {
			times = append(times, w.AnnouncedAt)
		}
		return times
	}
	first := &board.Board{At: at(0), Sessions: []board.Session{asks("a", "ls", 0)}}
	second := &board.Board{At: at(2), Sessions: []board.Session{asks("a", "ls", 2)}}

	holder := silentSender(state, &now)
	announced(holder, first)
	want := announced(holder, second)
	if len(want) != 1 || !want[0].Equal(at(3)) {
		t.Fatalf("the second prompt was told of at %v", want)
	}
	holder.leave(func() {})

	resumed := silentSender(state, &now)
	defer resumed.leave(func() {})
	announced(resumed, first)
	if got := announced(resumed, &board.Board{At: now, Sessions: second.Sessions}); !slices.EqualFunc(got, want, time.Time.Equal) {
		t.Errorf("it was told of again at %v", got)
	}
}

func TestOnlyALimitThatIsNearWakesTheSender(t *testing.T) {
	now := at(0)
	s := silentSender(t.TempDir(), &now)
	s.rules.limitPercent = 90
	for i, c := range []struct {
		percent float64
		wakes   bool
	}{{10, true}, {10, false}, {89, false}, {90, true}} {
		s.Offer(&board.Board{Limits: []board.Limit{{Agent: "acme", UsedPercent: c.percent, SeenAt: at(float64(i))}}})
		if woken := len(s.changed) > 0; woken != c.wakes {
			t.Errorf("board %d, at %v%%: woken = %t", i, c.percent, woken)
		}
		s.changed = make(chan struct{}, 1)
	}
}
