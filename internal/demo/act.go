package demo

import (
	"context"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/text"
)

const (
	// actTime is about what a real action takes, so that one sees it under way.
	actTime = 400 * time.Millisecond
	// turnTime is how long a sample works on what it was told.
	turnTime       = 2 * beatLength
	longestMessage = 2000 // bytes
)

// deeds is what the user has done to the samples, by session.
type deeds struct {
	seen   map[string]time.Time // the start of the state in which it was opened
	hidden map[string]time.Time // the start of the state in which it was hidden
	names  map[string]string
	turns  map[string][]turn

	launched []launched

	killed, kept map[int]bool // by pid
}

// turn is a state that a session enters because of the user.
type turn struct {
	at            time.Time
	state         board.State
	reason        board.Reason
	prompt        *board.Prompt
	told, replied string
}

// apply changes a sample by what was done to it until now.
func (d *deeds) apply(s *board.Session, now time.Time) {
	for _, t := range d.turns[s.ID] {
		if t.at.After(now) || s.Since.After(t.at) { // not yet, or its own story has moved on
			continue
		}
		s.State, s.Reason, s.Since, s.Prompt, s.Unseen = t.state, t.reason, t.at, nil, t.reason == board.Done
		if t.prompt != nil {
			s.Prompt = new(*t.prompt)
		}
		if t.told != "" {
			s.LastPrompt = t.told
		}
		s.LastReply = t.replied
	}
	if s.Since.Equal(d.seen[s.ID]) {
		s.Unseen = false
	}
	s.Processes, s.Dormant = d.spared(s.Processes), s.State == board.Idle && now.Sub(s.Since) >= board.DormantAfter
	s.Name, s.Hidden = d.names[s.ID], s.Since.Equal(d.hidden[s.ID])
}

func pause(ctx context.Context) error {
	select {
	case <-time.After(actTime):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// act makes a session take its next turns, one after another.
func (b *Backend) act(ctx context.Context, id string, turns ...turn) error {
	if err := pause(ctx); err != nil {
		return err
	}
	now := time.Now()
	for i := range turns {
		turns[i].at = now.Add(time.Duration(i) * turnTime)
	}
	b.change(func() {
		past := slices.DeleteFunc(b.deeds.turns[id], func(t turn) bool { return t.at.After(now) })
		b.deeds.turns[id] = append(past, turns...)
	})
	return nil
}

// Answer lets a sample go on. One that asked a question comes back with a plan, and then with two more.
func (b *Backend) Answer(ctx context.Context, s board.Session, option string) error {
	working := turn{state: board.Working, reason: board.Tool}
	switch {
	case option == board.Deny:
		return b.Interrupt(ctx, s)
	case s.Reason == board.Plan:
		return b.act(ctx, s.ID, working, turn{state: board.Waiting, reason: board.Question, prompt: lastQuestions()})
	case s.Reason == board.Question && len(s.Prompt.Questions) == 1:
		return b.act(ctx, s.ID, working, turn{state: board.Waiting, reason: board.Plan, prompt: permission(samplePlan, "")})
	}
	return b.act(ctx, s.ID, working, turn{state: board.Idle, reason: board.Done, replied: "That is done, and the tests pass."})
}

// Send makes a sample work for a moment.
func (b *Backend) Send(ctx context.Context, s board.Session, message string) error {
	if s.State == board.Waiting {
		return &control.RefusedError{Reason: "it waits for an answer, and a message could be taken for one"}
	}
	return b.act(ctx, s.ID,
		turn{state: board.Working, reason: board.Model, told: text.Block(message, longestMessage)},
		turn{state: board.Idle, reason: board.Done, replied: "This is sample data. A real agent would have replied here."})
}

// Interrupt ends a sample's turn.
func (b *Backend) Interrupt(ctx context.Context, s board.Session) error {
	if s.State != board.Working && s.State != board.Waiting {
		return &control.RefusedError{Reason: "it is not working"}
	}
	return b.act(ctx, s.ID, turn{state: board.Idle, reason: board.Interrupted})
}

// Stop ends a sample.
func (b *Backend) Stop(ctx context.Context, s board.Session) error {
	return b.act(ctx, s.ID, turn{state: board.Ended, reason: board.Exited})
}

// Name names a sample.
func (b *Backend) Name(_ context.Context, s board.Session, name string) error {
	b.change(func() { b.deeds.names[s.ID] = name })
	return nil
}

// Hide hides a sample until its state changes, or puts it back.
func (b *Backend) Hide(s board.Session, hidden bool) error {
	if hidden && !s.Hideable() {
		return control.ErrWaitHidden
	}
	b.change(func() {
		if delete(b.deeds.hidden, s.ID); hidden {
			b.deeds.hidden[s.ID] = s.Since
		}
	})
	return nil
}

// MarkSeen clears a session's unseen mark, until it finishes again.
func (b *Backend) MarkSeen(s board.Session) error {
	b.change(func() { b.deeds.seen[s.ID] = s.Since })
	return nil
}
