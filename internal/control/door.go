package control

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
)

// Door is the user's way from this machine into another.
type Door struct {
	Host string
	// Holds reports whether a process with these arguments is a connection to the host.
	Holds func(args []string) bool
	// Command runs flocktop there with a terminal. It returns nil if there is no way to.
	Command func(args ...string) []string
}

// Sighting is how a session shows on its own host.
type Sighting struct {
	// LoginAge is how long ago the outermost terminal that shows it was opened. It is 0 if none does.
	LoginAge   time.Duration
	Attachable bool // a new terminal can show it
}

// HereFlag has `jump` attach a session in its own terminal, even if another shows it.
const HereFlag = "here"

// A login begins after its connection, by as long as a password takes. Either start is known only to the second.
const (
	loginTime  = 2 * time.Minute
	loginSlack = 3 * time.Second
)

// Reveal selects a session's pane in each multiplexer around it, and raises no window: the user is at another machine.
func (l *Local) Reveal(ctx context.Context, s board.Session) (seen Sighting, err error) {
	err = l.withTarget(ctx, s.ID, func(target *monitor.Target) error {
		seen.Attachable = attachment(target) != nil
		if target.Process == nil || target.Process.TTY == "" {
			return nil
		}
		jump := terminal.Jump{Hosts: l.Terminals, Procs: target.Procs, Order: terminal.Multiplexers()}
		trip, _ := jump.To(ctx, target.Process) // with no multiplexer there is nothing to select
		if seen.Attachable = seen.Attachable || trip.Attach != nil; trip.Outermost != nil {
			seen.LoginAge = max(l.Now().Sub(firstOnTTY(trip.Outermost).StartedAt), 1)
		}
		return nil
	})
	return seen, err
}

func firstOnTTY(p *proc.Process) *proc.Process {
	for p.Parent() != nil && p.Parent().TTY == p.TTY {
		p = p.Parent()
	}
	return p
}

// attachment returns what shows a session in one more terminal, or nil.
func attachment(target *monitor.Target) *exec.Cmd {
	switch {
	case target.Terminal != nil:
		return terminal.Attachment(*target.Terminal)
	case target.Handle.Attach != nil:
		return commandFor(target.Handle.Attach)
	}
	return nil
}

// AttachHere is the far end of a jump from another machine: it runs in the login that was opened for it.
func (l *Local) AttachHere(ctx context.Context, s board.Session) (arrival Arrival, err error) {
	err = l.withTarget(ctx, s.ID, func(target *monitor.Target) (err error) {
		if command := attachment(target); command != nil {
			// A login that runs a command may have no locale, and tmux would then draw only ASCII.
			if l.Getenv("LC_ALL")+l.Getenv("LC_CTYPE")+l.Getenv("LANG") == "" {
				command.Env = append(command.Environ(), "LC_CTYPE=C.UTF-8")
			}
			arrival = here(command, "attached")
			return nil
		}
		arrival, err = l.goTo(ctx, target)
		return err
	})
	return arrival, err
}

// JumpThrough goes to the connection that shows another host's session, or opens one.
func (l *Local) JumpThrough(ctx context.Context, door Door, s board.Session, seen Sighting) (Arrival, error) {
	return l.withProcs(func(procs *proc.Table) (Arrival, error) {
		if connection := door.connection(procs.All(), l.Now().Add(-seen.LoginAge)); connection != nil && seen.LoginAge > 0 {
			arrival, err := l.goTo(ctx, &monitor.Target{Session: s, Process: connection, Procs: procs})
			if err == nil {
				arrival.Message += "; it holds your login to " + door.Host
			}
			if err == nil || !seen.Attachable {
				return arrival, err
			}
		}
		if !seen.Attachable {
			return Arrival{}, fmt.Errorf("cannot go there: on %s it is in no tmux, and in no login that was made from here", door.Host)
		}
		return l.openThrough(ctx, procs, door, &s, "attached", "jump", "--"+HereFlag)
	})
}

// ResumeThrough brings another host's ended session back, in a new login.
func (l *Local) ResumeThrough(ctx context.Context, door Door, s board.Session) (Arrival, error) {
	if err := Resumable(&s); err != nil {
		return Arrival{}, err
	}
	return l.withProcs(func(procs *proc.Table) (Arrival, error) {
		return l.openThrough(ctx, procs, door, &s, "resumed", "resume")
	})
}

// connection returns the process that a login belongs to: that which began nearest before it.
// Unlike addresses and ports, this holds through a jump host, a NAT or a shared connection.
func (d Door) connection(processes []*proc.Process, loginAt time.Time) *proc.Process {
	candidates := slices.DeleteFunc(slices.Clone(processes), func(p *proc.Process) bool {
		before := loginAt.Sub(p.StartedAt)
		return p.TTY == "" || p.Stopped || before < -loginSlack || before > loginTime || !p.Mine() || !d.Holds(p.Args())
	})
	if len(candidates) == 0 {
		return nil
	}
	return slices.MinFunc(candidates, func(a, b *proc.Process) int {
		return int((loginAt.Sub(a.StartedAt).Abs() - loginAt.Sub(b.StartedAt).Abs()).Milliseconds())
	})
}

func (l *Local) openThrough(ctx context.Context, procs *proc.Table, door Door, s *board.Session, done string, args ...string) (Arrival, error) {
	// The far side is told that the id is its own, whatever hosts it has.
	login := &board.Command{Args: door.Command(append(args, "--", board.OnHost(board.ThisHost, s.HostID()))...)}
	if login.Args == nil {
		return Arrival{}, fmt.Errorf("%w, or set terminal in [hosts.%s]", NoDoor(s, args[0]), door.Host)
	}
	jump := terminal.Jump{Hosts: l.Terminals, Procs: procs, Order: l.Settings.Jump.Order}
	return l.open(ctx, jump, commandFor(login), &board.Command{Args: []string{"flocktop", args[0], s.ID}}, "go there", done)
}

// NoDoor says what to do for a session whose host cannot be logged in to from here.
func NoDoor(s *board.Session, verb string) error {
	return fmt.Errorf("cannot go there from here. On %s, run `%s`", s.Host, board.Advice(verb, s.HostID()))
}
