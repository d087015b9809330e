package control

import (
	"context"
	"errors"
	"fmt"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
)

// Interrupt ends a session's turn as the agent's own key would, and waits until it has.
func (l *Local) Interrupt(ctx context.Context, s board.Session) error {
	return l.act(ctx, s, func(a *action) error {
		var err error
		switch {
		case a.Keeper != nil:
			return errHeadless
		case !a.inTurn():
			return refuse("it has no turn to interrupt: it is %s", a.standing())
		case a.Handle.Interrupt != nil:
			err = a.Handle.Interrupt(ctx)
		case a.atDialog() && a.Prompt != nil:
			return a.answer(ctx, a.Prompt.ID, board.Deny)
		case a.onlySubagentsWork():
			return refuse("its own turn is over, and its interrupt key does not reach background subagents; `flocktop jump` goes there")
		default:
			err = a.interruptByKey(ctx)
		}
		if err != nil {
			return err
		}
		began := a.Since
		// A queued prompt starts the next turn at once.
		return midway("it was interrupted, but still works", a.untilSession(ctx, func() bool {
			return !a.inTurn() || a.State == board.Working && a.Since.After(began) || a.onlySubagentsWork()
		}))
	})
}

func (a *action) inTurn() bool { return a.State == board.Working || a.atDialog() }

func (a *action) onlySubagentsWork() bool { return a.Reason == board.Subagents && a.Handle.Resting }

func (a *action) interruptByKey(ctx context.Context) error {
	console, draft, err := a.openBox(ctx)
	if err != nil {
		return err
	}
	box := a.Handle.Box
	if box.NoInterrupt != nil {
		if err := box.NoInterrupt(draft); err != nil {
			return refuse("%v", err)
		}
	}
	inserting := func() (bool, error) {
		screen, err := console.Read(ctx)
		return err == nil && box.Inserting != nil && box.Inserting(screen), err
	}
	twice, err := inserting()
	if err != nil {
		return refuse("%v", err)
	}
	if err := a.press(ctx, console, box.Interrupt); err != nil || !twice {
		return err
	}
	err = until(ctx, patience, func() (bool, error) {
		still, err := inserting()
		return !still, err
	})
	if err == nil {
		err = a.press(ctx, console, box.Interrupt)
	}
	return midway("a key was sent to leave the editor's mode, but none to interrupt", err)
}

// Stop ends a session, and waits until it has gone. The caller has had the user
// confirm it. A daemon that hosts the session is asked, and never signalled.
func (l *Local) Stop(ctx context.Context, s board.Session) error {
	return l.act(ctx, s, func(a *action) error {
		switch {
		case a.Keeper != nil:
			return a.stopRun(ctx)
		case a.Hosted && a.Handle.Stop == nil:
			return refuse("it runs in a process that other sessions share, and that cannot be asked to stop it")
		case a.Hosted:
			if err := a.Handle.Stop(ctx); err != nil || a.Process == nil {
				return err
			}
		case a.Process == nil:
			return refuse("its process is not known")
		}
		return a.terminate(ctx)
	})
}

// terminate lets an agent save its work and end its children, which a KILL would not.
func (a *action) terminate(ctx context.Context) error {
	id := a.Process.ID
	agent := board.Process{PID: id.PID, Start: id.Start, Command: a.ID}
	// Once it has gone is too late: the shell draws its prompt at once.
	if a.Handle.Tidy != "" && a.Process.TTY != "" && a.Procs.HasKeyboard(id) {
		_ = terminal.Write(ctx, a.Process.TTY, a.Handle.Tidy) // an untidy screen is no reason to let it live
	}
	for _, signal := range []proc.Signal{proc.Terminate, proc.Continue} {
		if err := a.sendSignal(a.Procs, agent, signal, "stop"); err != nil && !errors.Is(err, proc.ErrGone) {
			return fmt.Errorf("signal pid %d: %w", id.PID, err)
		}
	}
	err := until(ctx, 2*patience, func() (bool, error) { return !a.Procs.Alive(id), nil })
	return midway(fmt.Sprintf("pid %d was asked to end, and has not", id.PID), err)
}
