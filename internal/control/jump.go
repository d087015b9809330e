package control

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/terminal"
)

// Jump brings a session to the front. If it cannot, the error says why, and where the session is.
func (l *Local) Jump(ctx context.Context, s board.Session) (arrival Arrival, err error) {
	if s.State == board.Ended {
		return Arrival{}, errors.New("this session has ended")
	}
	err = l.withTarget(ctx, s.ID, func(target *monitor.Target) (err error) {
		if arrival, err = l.goTo(ctx, target); err == nil {
			_ = l.MarkSeen(target.Session) // a mark that cannot be kept must not spoil the jump
		}
		return err
	})
	return arrival, err
}

func (l *Local) goTo(ctx context.Context, target *monitor.Target) (Arrival, error) {
	jump := terminal.Jump{Hosts: l.Terminals, Procs: target.Procs, Order: l.Settings.Jump.Order, Hint: target.Project}
	if argv := l.Settings.Jump.Command; len(argv) > 0 {
		jump.Command = func(ctx context.Context, tty string, pid int) error {
			return runJumpCommand(ctx, argv, jumpFacts(&target.Session, tty, pid))
		}
	}
	if target.Process != nil && target.Process.TTY != "" {
		trip, err := jump.To(ctx, target.Process)
		if err != nil || trip.Attach == nil {
			return arrivalOf(trip), err
		}
		return l.attach(ctx, jump, trip.Attach, &board.Command{Args: trip.Attach.Args, Dir: trip.Attach.Dir})
	}
	how := target.Handle.Attach
	if how == nil {
		if jump.Command != nil && jump.Command(ctx, "", 0) == nil {
			return arrivalOf(terminal.Trip{Commanded: true}), nil
		}
		return Arrival{}, fmt.Errorf("cannot go there: the session has no terminal, and cannot be attached to one. It works in %s", target.Cwd)
	}
	return l.attach(ctx, jump, commandFor(how), how)
}

// attach shows a session that no terminal shows.
func (l *Local) attach(ctx context.Context, jump terminal.Jump, command *exec.Cmd, how *board.Command) (Arrival, error) {
	if command.Err != nil {
		return Arrival{}, fmt.Errorf("no terminal shows this session, and %s is not on PATH. Run: %s", command.Args[0], how.ShellLine())
	}
	return l.open(ctx, jump, command, how, "attach", "attached")
}

// open runs a command in a new tmux window, or has the caller run it. how is what the command was made from.
func (l *Local) open(ctx context.Context, jump terminal.Jump, command *exec.Cmd, how *board.Command, verb, done string) (Arrival, error) {
	pid, err := terminal.OpenWindow(ctx, l.Getenv, command, how.Env, how.Unset...)
	switch {
	case err == nil:
		// After a click on an alert, our own tmux may be in the background.
		if jump.Procs.Scan(l.Now(), false) == nil && jump.Procs.Get(pid) != nil {
			_, _ = jump.To(ctx, jump.Procs.Get(pid))
		}
		return Arrival{Message: done + " in a new tmux window"}, nil
	case !errors.Is(err, terminal.ErrOutsideTmux):
		return Arrival{}, fmt.Errorf("%w. To %s, run: %s", err, verb, how.ShellLine())
	case l.OwnTerminal:
		return here(command, done), nil
	}
	return Arrival{}, fmt.Errorf("no terminal shows this session. To %s, run: %s", verb, how.ShellLine())
}

// here gives a command our terminal, and a mark by which an agent still counts as a session below us.
func here(command *exec.Cmd, done string) Arrival {
	const mark = monitor.LenderVariable + "="
	command.Env = slices.DeleteFunc(command.Environ(), func(pair string) bool { return strings.HasPrefix(pair, mark) })
	command.Env = append(command.Env, mark+strconv.Itoa(os.Getpid()))
	return Arrival{Message: done + " here", Attach: command}
}

// Watched reports whether the user is looking at a session's pane now.
func (l *Local) Watched(ctx context.Context, s board.Session) bool {
	if s.Terminal == nil || s.Remote {
		return false
	}
	m, err := l.Open()
	if err != nil {
		return false
	}
	defer m.Close()
	procs := m.Procs()
	process := procs.Trace(s.PID)
	return process != nil && process.TTY == s.Terminal.TTY && terminal.Watched(ctx, l.Terminals, procs, process, l.Now())
}
