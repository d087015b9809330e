package notify

import (
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

const (
	// rest is how long a session must stay idle. Between chained turns it is idle for an instant.
	rest = 3 * time.Second
	// backgroundRest is that time while a command runs on. A build soon wakes the agent again; a dev server never does.
	backgroundRest = 30 * time.Second
	// oldNews is the age at which a finish that nobody was running to see is no longer told.
	oldNews = time.Minute
)

// turn is a stretch of work with no word from the user.
type turn struct {
	Host    string    `json:"host"`
	Agent   string    `json:"agent"`
	BeganAt time.Time `json:"began_at"`
	IdleAt  time.Time `json:"idle_at"`
	// Background means that a command has run on since IdleAt.
	Background bool `json:"background"`
}

// followTurns announces each long turn once its work has stopped.
func (st *step) followTurns() {
	for key, t := range st.Turns {
		if st.longTurn == 0 || st.live[key] == nil && !st.unreadable(t.Host, t.Agent) {
			delete(st.Turns, key)
		}
	}
	if st.longTurn == 0 {
		return
	}
	for i := range st.board.Sessions {
		s := &st.board.Sessions[i]
		key := keyOf(s)
		switch t, w := st.Turns[key], st.Waits[key]; {
		case s.State == board.Working && t == nil:
			t = &turn{Host: s.Host, Agent: s.Agent, BeganAt: sooner(s.Since, st.now)}
			if w != nil { // the user has just answered it
				t.BeganAt = st.now
			}
			st.Turns[key] = t
		case t == nil:
		case s.State == board.Waiting && st.reached(w.SeenAt.Add(settle)), s.Reason == board.Interrupted:
			delete(st.Turns, key)
		case s.State == board.Idle && s.Reason != board.Suspended:
			st.finish(t, s)
		default:
			t.IdleAt = time.Time{}
		}
	}
}

func (st *step) finish(t *turn, s *board.Session) {
	// When the command ends, the agent may be about to go on.
	if background := s.Reason == board.Background; t.IdleAt.IsZero() || t.Background != background {
		t.IdleAt, t.Background = st.now, background
	}
	due := t.IdleAt.Add(rest)
	if s.Reason == board.Background {
		due = t.IdleAt.Add(backgroundRest)
	}
	if !st.reached(due) {
		return
	}
	delete(st.Turns, keyOf(s))
	ended := sooner(s.Since, t.IdleAt)
	if took := ended.Sub(t.BeganAt); took >= st.longTurn && st.now.Sub(ended) < oldNews && !st.quiet && !st.watched(s) {
		st.send(finishedAlert(st.toldApart(s), took))
	}
}

// forgetTurnsBefore drops each turn that may have ended, and another begun, since the memory was saved.
func (m *memory) forgetTurnsBefore(b *board.Board, savedAt time.Time) {
	for i := range b.Sessions {
		if s := &b.Sessions[i]; s.State == board.Working && s.Since.After(savedAt.Add(rest)) {
			delete(m.Turns, keyOf(s))
		}
	}
}
