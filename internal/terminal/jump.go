package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/proc"
)

// ByCommand is the place of the user's own command among Ways.
const ByCommand = "command"

// Ways lists all that a jump can use, in the default order.
func Ways() []string {
	return []string{
		"neovim", "tmux", "zellij", "screen", "herdr", "cmux", "kitty", "wezterm", "iterm2", "terminal-app", "ghostty", "vscode",
		ByCommand, "sway", "hyprland", "macos", "x11",
	}
}

// Multiplexers lists the Ways that select a pane without a desktop.
func Multiplexers() []string { return []string{"neovim", "tmux", "zellij", "screen", "herdr"} }

// Jump brings a process to the front, from its own pane outward.
type Jump struct {
	Hosts []Host
	Procs *proc.Table
	// Order has the Ways that may be used. Terminals are focused as they nest, whatever their order.
	Order []string
	// Command, if set, is tried before the ways that follow it in Order, and ends the jump if it succeeds.
	// It is given the outermost terminal so far: its tty, and the pid of its program.
	Command func(ctx context.Context, tty string, pid int) error
	// Hint is text that the title of the right window may hold.
	Hint string
}

// Trip is how far a Jump got.
type Trip struct {
	Steps     []string  // what was brought to the front, innermost first
	Doubts    []string  // why the process may still not be in front
	Attach    *exec.Cmd // set if a multiplexer on the way has no client
	Commanded bool      // the user's command ended it
	// Outermost is the process in the last terminal on the way, if that is no multiplexer's pane.
	Outermost *proc.Process
}

type trip struct {
	Jump
	Trip
	ours bool // the way leads through the terminal that shows flocktop
}

// To fails if nothing at all was brought to the front, and then says where the process is.
func (j Jump) To(ctx context.Context, p *proc.Process) (Trip, error) {
	t := &trip{Jump: j}
	innermost, err := layerOf(ctx, j.Hosts, p)
	at := innermost
	for range maxDepth {
		t.doubt(err)
		client := t.cross(ctx, at)
		if client == nil {
			break
		}
		at, err = layerOf(ctx, j.Hosts, client)
	}
	if len(t.Steps) == 0 && t.Attach == nil && !t.Commanded {
		return t.Trip, fmt.Errorf("cannot go there: %s. The session is in %s", strings.Join(t.Doubts, "; "), innermost.where())
	}
	return t.Trip, nil
}

func (t *trip) doubt(err error) {
	if err != nil {
		t.Doubts = append(t.Doubts, err.Error())
	}
}

// cross focuses one layer, and returns the client that shows it in the next, if there is one.
func (t *trip) cross(ctx context.Context, at layer) *proc.Process {
	var focused Focused
	if at.host != nil {
		if t.commandBefore(ctx, at.host.Kind(), at) {
			return nil
		}
		focused = t.focus(ctx, at)
	}
	inner, nested := at.host.(multiplexer)
	if !nested {
		t.Outermost = at.process
		t.raise(ctx, at, focused)
		return nil
	}
	t.ours = t.ours || focused.Ours
	client := t.Procs.Get(focused.Client)
	switch {
	case focused.Raised || focused.Client != 0 && client == nil:
		return nil
	case client != nil:
		return client
	}
	if clients := inner.clients(at, t.Procs); len(clients) > 0 {
		return clients[0]
	}
	if !t.ours { // or it would be shown inside itself
		t.Attach = focused.Attach
	}
	return nil
}

func (t *trip) focus(ctx context.Context, at layer) Focused {
	if !slices.Contains(t.Order, at.host.Kind()) {
		t.Doubts = append(t.Doubts, at.host.Kind()+" is not in [jump] order")
		return Focused{}
	}
	focused, err := at.host.Focus(ctx, at.pane.Terminal)
	switch {
	case err != nil:
		t.doubt(err)
		return Focused{}
	case focused.Doubt != "":
		t.Doubts = append(t.Doubts, focused.Doubt)
	case at.knowsPane():
		t.Steps = append(t.Steps, at.pane.Location)
	}
	return focused
}

// commandBefore runs the user's command if its turn comes before a way's, and reports whether it succeeded.
func (t *trip) commandBefore(ctx context.Context, way string, at layer) bool {
	turn := slices.Index(t.Order, ByCommand)
	if t.Command == nil || turn < 0 || turn > slices.Index(t.Order, way) {
		return false
	}
	command, pid := t.Command, 0
	if t.Command = nil; at.maker != nil {
		pid = at.maker.PID
	}
	err := command(ctx, at.process.TTY, pid)
	if err == nil {
		t.Commanded, t.Doubts = true, nil
	}
	t.doubt(err)
	return err == nil
}

// raise brings the outermost terminal's window to the front.
func (t *trip) raise(ctx context.Context, at layer, focused Focused) {
	var failure error
	all := desktops()
	for _, way := range t.Order {
		if way == ByCommand && t.commandBefore(ctx, way, at) {
			return
		}
		i := slices.IndexFunc(all, func(d desktop) bool { return d.kind() == way })
		if i < 0 {
			continue
		}
		done, err := t.raiseOn(ctx, all[i], at, focused)
		if done {
			return
		}
		failure = cmp.Or(failure, err)
	}
	if !t.ours && !focused.Raised {
		t.doubt(cmp.Or(failure, errors.New(advised("flocktop cannot raise the window of "+at.where(), focused))))
	}
}

func (t *trip) raiseOn(ctx context.Context, d desktop, at layer, focused Focused) (done bool, err error) {
	windows, address, err := at.windowsOn(ctx, d)
	if len(windows) == 0 {
		return false, err
	}
	best, sure := likeliest(windows, at.process, at.pane.Title, t.Hint)
	if !sure && (t.ours && slices.ContainsFunc(windows, func(w window) bool { return w.focused }) || focused.Raised && best.title != at.pane.Title) {
		return true, nil // a guess could only cover the right window
	}
	if err := d.raise(ctx, address, best); err != nil {
		return false, err
	}
	t.Steps = append(t.Steps, "a window of "+at.name())
	switch {
	case t.ours || focused.Raised:
	case !sure:
		t.Doubts = append(t.Doubts, advised(fmt.Sprintf("%s has %d windows, and may show it in another", at.name(), len(windows)), focused))
	case !at.knowsPane() && !at.fillsWindow(len(windows)):
		t.Doubts = append(t.Doubts, advised("flocktop cannot pick the tab of "+at.where(), focused))
	}
	return true, nil
}

func advised(doubt string, focused Focused) string {
	if focused.Advice == "" {
		return doubt
	}
	return doubt + " (" + focused.Advice + ")"
}
