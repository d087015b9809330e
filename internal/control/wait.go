package control

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
)

// ErrEnded means that a session ended before it came to the state that was waited for.
var ErrEnded = errors.New("the session has ended")

// steadyFor outlasts the flicker of idle between chained turns, and the lag of the transcript behind it.
const steadyFor = 300 * time.Millisecond

// Wait blocks until a session is in one of these states, and returns it as it is then. It follows the process through /clear.
func (l *Local) Wait(ctx context.Context, s board.Session, states []board.State) (board.Session, error) {
	m, err := l.Open()
	if err != nil {
		return s, err
	}
	defer m.Close()
	m.SetQuery(monitor.Query{Haste: monitor.SessionsOnly})
	return WaitOn(ctx, m.Watch, s, states)
}

// WaitOn is Wait, given what publishes the boards of the session's host.
func WaitOn(ctx context.Context, watch func(context.Context, func(*board.Board)) error, s board.Session, states []board.State) (board.Session, error) {
	watching, stop := context.WithCancel(ctx)
	boards, watched := make(chan *board.Board), make(chan error, 1)
	go func() {
		defer close(boards)
		watched <- watch(watching, func(b *board.Board) {
			select {
			case boards <- b:
			case <-watching.Done():
			}
		})
	}()
	s, reached := follow(s, states, boards)
	stop()
	switch err := <-watched; {
	case err != nil:
		return s, err
	case reached:
		return s, nil
	case s.State == board.Ended:
		return s, ErrEnded
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return s, ErrTimedOut
	}
	return s, ctx.Err()
}

func follow(s board.Session, states []board.State, boards <-chan *board.Board) (board.Session, bool) {
	var steady <-chan time.Time
	for {
		select {
		case <-steady:
			return s, slices.Contains(states, s.State)
		case b, open := <-boards:
			if !open {
				return s, false
			}
			was := s.State
			switch s = successor(b, s); {
			case s.Stale, s.State != board.Ended && !slices.Contains(states, s.State):
				steady = nil
			case s.State == board.Working, s.State == board.Waiting && s.Prompt != nil:
				return s, true
			case steady == nil || s.State != was:
				steady = time.After(steadyFor)
			}
		}
	}
}

// successor returns what has become of a session: that of its process, else that of its id, else its end.
func successor(b *board.Board, s board.Session) board.Session {
	for _, same := range []func(board.Session) bool{
		func(now board.Session) bool {
			return s.PID != 0 && now.PID == s.PID && now.Host == s.Host && now.Agent == s.Agent
		},
		func(now board.Session) bool {
			return now.ID == s.ID || s.Run != nil && now.Run != nil && now.Run.ID == s.Run.ID && now.Host == s.Host
		},
	} {
		if at := slices.IndexFunc(b.Sessions, same); at >= 0 {
			return b.Sessions[at]
		}
	}
	if host := b.Host(s.Host); s.Remote && (host == nil || host.Reach != board.Connected) {
		s.Stale = true
		return s
	}
	s.Stale = false
	s.State, s.Reason, s.Prompt, s.Since = board.Ended, "", nil, b.At
	return s
}
