package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
)

const (
	// patience is how long an agent may take to react.
	patience = 5 * time.Second
	// setupTime is how long it may take over a prompt, as at the first it sets a session up.
	setupTime = 4 * patience
	// redrawTime is how long its screen may trail its state.
	redrawTime = 1500 * time.Millisecond
	// lookEvery is the pace at which it is looked at meanwhile.
	lookEvery = 40 * time.Millisecond
)

var (
	errGone     error = &RefusedError{Reason: "the session has ended"}
	errLeftPane error = &RefusedError{Reason: "its pane no longer shows this session"}
)

// action is one thing being done to a session.
type action struct {
	*Local
	*monitor.Target // as of the last look
	monitor         *monitor.Monitor
	// typingTo is the process whose pane was last opened for keys.
	typingTo proc.ID
}

// act looks at a session and does something to it. Flocktops take turns at
// this: of two that answered one prompt, the second's key would go to the next.
func (l *Local) act(ctx context.Context, s board.Session, do func(*action) error) error {
	if s.Remote {
		return errElsewhere
	}
	unlock, err := l.lock(ctx, s.ID)
	if err != nil {
		return err
	}
	defer unlock()
	m, err := l.Open()
	if err != nil {
		return err
	}
	defer m.Close()
	a := &action{Local: l, Target: &monitor.Target{Session: s}, monitor: m}
	switch err := a.look(ctx); {
	case errors.Is(err, board.ErrNoSession):
		return errGone
	case err != nil:
		return err
	case s.PID != 0 && a.PID != s.PID && !a.Hosted && a.Keeper == nil:
		return refuse("another process has the session now")
	}
	return do(a)
}

func (l *Local) lock(ctx context.Context, id string) (unlock func(), err error) {
	// Sessions share sixteen files, so that there is nothing to clear away.
	lock := flock.New(filepath.Join(l.StateDir, "locks", agent.Digest([]byte(id))[:1]))
	_ = os.MkdirAll(filepath.Dir(lock.Path()), 0o700)
	waiting, cancel := context.WithTimeout(ctx, 3*patience)
	defer cancel()
	// Any other failure, as on a read-only disk, leaves it to the checks around each key.
	if _, err := lock.TryLockContext(waiting, lookEvery); err != nil && waiting.Err() != nil {
		return nil, cmp.Or(ctx.Err(), refuse("another flocktop is acting on this session"))
	}
	return func() { _ = lock.Unlock() }, nil
}

// look brings the target up to date. A session that has ended keeps no process and no handle,
// as its process may live on with another session.
func (a *action) look(ctx context.Context) error {
	target, err := a.monitor.Target(ctx, a.ID)
	switch {
	case err == nil:
		a.Target = target
	case errors.Is(err, board.ErrNoSession):
		a.Target = &monitor.Target{Session: board.Session{ID: a.ID, Agent: a.Agent, State: board.Ended}, Procs: a.Procs}
	}
	return err
}

// until asks again and again, and fails with ErrTimedOut if the answer stays no.
func until(ctx context.Context, limit time.Duration, holds func() (bool, error)) error {
	for deadline := time.Now().Add(limit); ; {
		if ok, err := holds(); ok || err != nil {
			return err
		}
		if time.Now().After(deadline) {
			return ErrTimedOut
		}
		if err := pause(ctx, lookEvery); err != nil {
			return err
		}
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// untilSession waits for the session to be a certain way, or to end.
func (a *action) untilSession(ctx context.Context, is func() bool) error {
	return a.sessionWithin(ctx, patience, is)
}

func (a *action) sessionWithin(ctx context.Context, limit time.Duration, is func() bool) error {
	return until(ctx, limit, func() (bool, error) {
		err := a.look(ctx)
		if errors.Is(err, board.ErrNoSession) {
			return true, nil
		}
		return err == nil && is(), err
	})
}

// console returns the session's pane, if what is typed there is certain to reach the agent.
func (a *action) console(ctx context.Context) (terminal.Console, error) {
	switch {
	case a.State == board.Ended:
		return nil, errGone
	case a.Keeper != nil:
		return nil, errHeadless
	case a.Terminal != nil && a.Process == nil && a.Hosted:
		return nil, refuse("its pane shows another session of the same process; `flocktop jump` goes there")
	case a.Terminal == nil || a.Process == nil:
		return nil, refuse("it is detached; `flocktop jump` attaches it")
	case !a.Terminal.Typable:
		return nil, refuse("flocktop cannot read and type into its terminal, %s", a.Terminal.TTY)
	case a.Process.Stopped || a.Process.Behind:
		return nil, refuse("it is suspended, and keys would go to its shell")
	}
	console, err := terminal.Open(ctx, a.Terminals, *a.Terminal)
	if err != nil {
		return nil, refuse("%v", err)
	}
	a.typingTo = a.Process.ID
	return console, nil
}

// enter types something, after a last check that the agent is there to take it.
// A dead agent's dialog stays on the screen, over a live shell.
func (a *action) enter(send func() error) error {
	if a.Process == nil || a.Process.ID != a.typingTo {
		return errLeftPane
	}
	if !a.Procs.HasKeyboard(a.typingTo) {
		return refuse("it has ended or was suspended, and keys would go to its shell")
	}
	// A headless run can stand below the message box that an earlier session left on the screen.
	if a.Terminal != nil && terminal.Cooked(a.Terminal.TTY) {
		return refuse("it reads no keys, as in a headless run, and they would go to its shell")
	}
	err := send()
	if errors.Is(err, terminal.ErrUnsafe) {
		return refuse("%v", err)
	}
	return err
}

func (a *action) press(ctx context.Context, console terminal.Console, key terminal.Key) error {
	return a.enter(func() error { return console.Press(ctx, key) })
}

// midway turns a refusal into a failure, for when something was sent before it.
func midway(what string, err error) error {
	if refused, ok := errors.AsType[*RefusedError](err); ok {
		return fmt.Errorf("%s: %s", what, refused.Reason)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	return nil
}
