package control

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/terminal"
)

// Resume brings a session back, in its own folder and home: in a new window inside tmux, and
// otherwise as Arrival.Attach. One that is alive is jumped to, as two processes would both write its record.
func (l *Local) Resume(ctx context.Context, s board.Session) (Arrival, error) {
	return l.resume(ctx, s, func(jump terminal.Jump, command *exec.Cmd) (Arrival, error) {
		arrival, err := l.open(ctx, jump, command, s.Resume, "resume", "resumed")
		if err == nil && arrival.Attach == nil {
			// The variables that it had are not kept, as they hold keys.
			arrival.Message += ", with flocktop's environment and not its old shell's"
		}
		return arrival, err
	})
}

// ResumeHere is Resume for a caller that gives its own terminal up: it never opens a window for an ended session.
func (l *Local) ResumeHere(ctx context.Context, s board.Session) (Arrival, error) {
	return l.resume(ctx, s, func(_ terminal.Jump, command *exec.Cmd) (Arrival, error) {
		return here(command, "resumed"), nil
	})
}

func (l *Local) resume(ctx context.Context, s board.Session, open func(terminal.Jump, *exec.Cmd) (Arrival, error)) (Arrival, error) {
	if s.Remote {
		return Arrival{}, errElsewhere
	}
	m, err := l.Open()
	if err != nil {
		return Arrival{}, err
	}
	defer m.Close()
	target, err := m.Target(ctx, s.ID)
	switch {
	case err == nil:
		arrival, err := l.goTo(ctx, target)
		if err != nil {
			return arrival, fmt.Errorf("it is still running, so it was not opened again: %w", err)
		}
		_ = l.MarkSeen(target.Session) // as for a jump
		arrival.Message = "it is still running: " + arrival.Message
		return arrival, nil
	case !errors.Is(err, board.ErrNoSession):
		return Arrival{}, err
	}
	if err := Resumable(&s); err != nil {
		return Arrival{}, err
	}
	how := s.Resume
	switch info, err := os.Stat(how.Dir); {
	case how.Dir == "":
	case files.Missing(err) || err == nil && !info.IsDir():
		return Arrival{}, fmt.Errorf("its folder, %s, is gone. Make it again, or run this where the work is now: %s", how.Dir, how.Line())
	case err != nil:
		return Arrival{}, err
	}
	command := commandFor(how)
	if _, missing := errors.AsType[*exec.Error](command.Err); missing {
		return Arrival{}, fmt.Errorf("%s is not on PATH. Install it, then run: %s", how.Args[0], how.ShellLine())
	}
	if command.Err != nil {
		return Arrival{}, fmt.Errorf("%w. Run: %s", command.Err, how.ShellLine())
	}
	return open(terminal.Jump{Hosts: l.Terminals, Procs: m.Procs(), Order: l.Settings.Jump.Order, Hint: s.Project}, command)
}

// Resumable says why a session has no command that brings it back, or nil.
func Resumable(s *board.Session) error {
	if s.Resume == nil || len(s.Resume.Args) == 0 {
		return fmt.Errorf("%s cannot be resumed: it has no record yet, or flocktop knows no such command of %s", s.ID, s.Agent)
	}
	return nil
}
