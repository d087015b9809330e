package control

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/runs"
)

// startRun starts a managed run, and stays until the agent has an id or has ended: most mistakes show by then.
func (l *Local) startRun(ctx context.Context, self string, launch *board.Launch) (Started, error) {
	dir, err := runs.Create(l.StateDir, launch)
	if err != nil {
		return Started{}, fmt.Errorf("cannot keep the run: %w", err)
	}
	if err := runs.Detach(ctx, self, dir); err != nil {
		return Started{}, errors.Join(fmt.Errorf("cannot start %s: %w", launch.Agent, err), dir.Remove())
	}
	started := Started{Session: launch.Agent + ":" + dir.ID(), Arrival: Arrival{Message: "started a read-only run"}}
	if launch.AllowWrites {
		started.Message = "started a run that may write"
	}
	var record runs.Record
	_ = until(ctx, patience, func() (over bool, err error) { // it goes on whether or not we wait
		record, err = dir.Record().Read()
		return record.Session != "" || record.Status != board.RunRunning, err
	})
	if record.Status == board.RunFailed && record.Session == "" {
		return started, fmt.Errorf("%s failed at its start: %s", started.Session, record.Error)
	}
	if record.Session != "" {
		started.Message += ", which is listed as " + launch.Agent + ":" + record.Session
	}
	return started, nil
}

// Retry starts a managed run that failed or was stopped again, as a new one.
func (l *Local) Retry(ctx context.Context, s board.Session) (Started, error) {
	if s.Remote {
		return Started{}, errElsewhere
	}
	if err := Retryable(&s); err != nil {
		return Started{}, err
	}
	dir, known := runs.Named(l.StateDir, s.Run.ID)
	if !known {
		return Started{}, fmt.Errorf("%q is not the id of a run", s.Run.ID)
	}
	launch, err := dir.Launch()
	if err != nil {
		return Started{}, err
	}
	return l.Start(ctx, launch)
}

// Retryable says why a session cannot be retried, or nil.
func Retryable(s *board.Session) error {
	switch {
	case s.Run == nil:
		return refuse("it is not a headless run that flocktop started")
	case !s.Run.Retryable():
		return refuse("only a run that failed or was stopped can be retried, and this one is %s", s.Run.Status)
	}
	return nil
}

// errHeadless refuses what needs an agent that listens.
var errHeadless = &RefusedError{Reason: "a headless run has no terminal, and takes no message or key; `flocktop stop` ends it"}

// stopRun has the keeper end the agent, and waits until it has recorded that.
func (a *action) stopRun(ctx context.Context) error {
	_ = a.RunDir.MarkStopped() // only an agent that we end ourselves needs it
	to := a.Keeper.ID
	if !runs.KeeperTakesSignals && a.Process != nil {
		to = a.Process.ID
	}
	err := a.sendSignal(a.Procs, board.Process{PID: to.PID, Start: to.Start, Command: a.ID}, proc.Terminate, byStop)
	if err != nil && !errors.Is(err, proc.ErrGone) {
		return fmt.Errorf("signal pid %d: %w", to.PID, err)
	}
	err = until(ctx, 3*patience, func() (bool, error) { return !a.Procs.Alive(a.Keeper.ID), nil })
	return midway("the run was asked to end, and has not", err)
}

// KeepRun is the keeper's side of a run. It also clears away the runs that have expired.
func KeepRun(ctx context.Context, dir runs.Dir, system proc.System, agents []agent.Agent, now func() time.Time) error {
	record, err := dir.Record().Read()
	if err != nil {
		return err
	}
	self, err := system.Stat(os.Getpid())
	if err != nil {
		return err
	}
	at := slices.IndexFunc(agents, func(a agent.Agent) bool { return a.Name() == record.Agent })
	if at < 0 {
		return fmt.Errorf("%s holds no run", dir)
	}
	headless, ok := agents[at].(agent.Headless)
	if !ok {
		return fmt.Errorf("%s cannot run headless", record.Agent)
	}
	program := agent.Program(agents[at])
	keeper := runs.Keeper{Dir: dir, Self: self.ID, Agent: headless, Now: now, Command: func(args []string, folder string) *exec.Cmd {
		// It is in no pane, and its hooks must not say that it is.
		return commandFor(&board.Command{Args: append([]string{program}, args...), Dir: folder, Unset: []string{"TMUX", "TMUX_PANE"}})
	}}
	err = keeper.Keep(ctx)
	expired, _ := runs.Garbage(dir.StateDir(), now().Add(-runs.KeptFor), proc.NewTable(system, nil).Alive)
	for _, garbage := range expired {
		_ = garbage.Discard() // gc reports what cannot be
	}
	return err
}
