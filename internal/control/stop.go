package control

import (
	"context"
	"errors"
	"fmt"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
)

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
	_ = a.Marks.Stop(a.ID, a.Now()) // without the mark, its end may read as a crash
	// Once it has gone is too late: the shell draws its prompt at once.
	if a.Handle.Tidy != "" && a.Process.TTY != "" && a.Procs.HasKeyboard(id) {
		_ = terminal.Write(ctx, a.Process.TTY, a.Handle.Tidy) // an untidy screen is no reason to let it live
	}
	for _, signal := range []proc.Signal{proc.Terminate, proc.Continue} {
		if err := a.sendSignal(a.Procs, agent, signal, byStop); err != nil && !errors.Is(err, proc.ErrGone) {
			return fmt.Errorf("signal pid %d: %w", id.PID, err)
		}
	}
	err := until(ctx, 2*patience, func() (bool, error) { return !a.Procs.Alive(id), nil })
	return midway(fmt.Sprintf("pid %d was asked to end, and has not", id.PID), err)
}
