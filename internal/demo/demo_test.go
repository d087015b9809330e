package demo

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

func TestTheSampleHasEveryLiveStateInOrder(t *testing.T) {
	b := Board(time.Now())
	if got, want := b.Counts(), (board.Counts{Waiting: 2, Working: 4, Idle: 3, Unknown: 1}); got != want {
		t.Errorf("counts = %+v, want %+v", got, want)
	}
	if !slices.IsSortedFunc(b.Sessions, func(x, y board.Session) int { return board.Compare(&x, &y) }) {
		t.Error("the sessions are out of order")
	}
	for _, s := range b.Sessions {
		if s.Host != "demo" || len(s.Evidence) == 0 || (s.Prompt != nil) != (s.State == board.Waiting) {
			t.Errorf("%s: host %q, %d pieces of evidence, %s with prompt %v", s.ID, s.Host, len(s.Evidence), s.State, s.Prompt)
		}
	}
}

func find(t *testing.T, b *board.Board, name string) board.Session {
	t.Helper()
	s, err := b.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return *s
}

func TestASessionGoesRoundTheStatesAndIsUnseenEachTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := New(t.Context())
		var story []string
		for len(story) < 10 {
			s := find(t, <-backend.Boards(), "infra")
			event := string(s.State)
			if s.Unseen {
				event = "unseen"
				if err := backend.MarkSeen(s); err != nil {
					t.Fatal(err)
				}
			}
			story = slices.Compact(append(story, event))
		}
		round := []string{"working", "waiting", "working", "unseen", "idle"}
		if !slices.Equal(story, slices.Concat(round, round)) {
			t.Errorf("story = %v", story)
		}
	})
}

func TestEndedSessionsComeOnRequestAndTheChannelClosesAtTheEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		backend, start := New(ctx), time.Now()
		<-backend.Boards()
		backend.ShowEnded(true)
		if ended := (<-backend.Boards()).Counts().Ended; ended != 2 || time.Since(start) > 0 {
			t.Errorf("%d ended sessions after %v", ended, time.Since(start))
		}
		stop()
		if _, open := <-backend.Boards(); open {
			t.Error("a board came after the end")
		}
	})
}

func TestAnAnsweredQuestionLeadsToAPlanWhichCanBeDenied(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := New(t.Context())
		var story []board.Reason
		for !slices.Contains(story, board.Interrupted) && len(story) < 5 {
			s := find(t, <-backend.Boards(), "web")
			if slices.Contains(story, s.Reason) {
				continue
			}
			story = append(story, s.Reason)
			if option := map[board.Reason]string{board.Question: "2", board.Plan: "deny"}[s.Reason]; option != "" {
				if err := backend.Answer(t.Context(), s, option); err != nil {
					t.Fatal(err)
				}
			}
		}
		if want := []board.Reason{board.Question, board.Tool, board.Plan, board.Interrupted}; !slices.Equal(story, want) {
			t.Errorf("story = %v, want %v", story, want)
		}
	})
}

func TestSampleLeftoversCanBeKeptAndKilled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := New(t.Context())
		if _, err := backend.Keep(t.Context(), *(<-backend.Boards()).Leftovers[1].Root(), true); err != nil {
			t.Fatal(err)
		}
		killed, err := backend.Kill(t.Context(), control.CertainVictims(<-backend.Boards()))
		synctest.Wait()
		if left := (<-backend.Boards()).Leftovers; err != nil || len(killed.Exited) != 3 || len(left) != 2 || !left[0].Kept {
			t.Errorf("%v: ended %d, and left %+v", err, len(killed.Exited), left)
		}
	})
}
