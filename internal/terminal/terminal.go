// Package terminal finds the pane that a process runs in, reads it, and brings
// it to the front. Each kind of terminal is one file and one line in All.
package terminal

import (
	"context"
	"os/exec"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// Host is one kind of terminal or multiplexer.
type Host interface {
	Kind() string
	// Markers names the environment variables that Servers reads.
	Markers() []string
	// Servers returns the addresses of the servers that may show a process.
	// They are only hints: the pane's tty decides.
	Servers(p *proc.Process) []string
	// Panes lists one server. A server that is not running has none.
	Panes(ctx context.Context, address string) ([]Pane, error)
	// Read returns the text on a pane's screen.
	Read(ctx context.Context, pane board.Terminal) (string, error)
	// Focus brings a pane to the front.
	Focus(ctx context.Context, pane board.Terminal) (Focused, error)
}

// All returns every kind of terminal, innermost first.
func All(getenv func(string) string) []Host {
	return []Host{&tmux{getenv: getenv}}
}

// Pane is a place in a terminal that shows one program.
type Pane struct {
	board.Terminal
	Title   string
	Visible bool      // it is the active pane of a terminal that someone has open
	At      time.Time // when all this was so
}

// Focused is what came of focusing a pane.
type Focused struct {
	// Elsewhere is the tty of the terminal that shows it now, if that is not ours.
	Elsewhere string
	// Attach is set if no terminal shows it: run that to show it in ours.
	Attach *exec.Cmd
}
