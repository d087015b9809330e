// Package terminal finds the pane that a process runs in, reads it, and brings
// it to the front. Each kind of terminal is one file, and is named in hostsOn and Ways.
package terminal

import (
	"context"
	"os/exec"
	"runtime"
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

// All returns every kind of terminal. The first that names a server for a
// process is the only one asked. tmux is last, as it goes by variables that
// other terminals inherit, while they go by who made the tty.
func All(getenv func(string) string) []Host {
	return hostsOn(runtime.GOOS, getenv, nativeStat())
}

func hostsOn(goos string, getenv func(string) string, stat statFunc) []Host {
	return []Host{
		neovim{}, &zellij{seen: sightings{stat: stat}}, &gnuScreen{seen: sightings{stat: stat}}, herdr{stat}, cmux{},
		newKitty(stat), wezterm{}, iTerm2(), terminalApp(), ghostty(goos, stat), newVSCode(stat),
		&tmux{getenv: getenv},
	}
}

// Pane is a place in a terminal that shows one program. Of a terminal that
// cannot be asked, only the kind and the tty are known.
type Pane struct {
	board.Terminal
	Title string
	// Active means that its own terminal has it in front, whatever is around that.
	Active bool
	// Visible means that it is active, in a terminal that has the focus as far as it knows.
	Visible bool
	Viewers []int     // the pids of the clients that make it visible
	At      time.Time // when all this was so
	// Followable means that it costs little to ask for it again and again.
	Followable bool
}

// Focused is what came of focusing a pane.
type Focused struct {
	Client int    // the pid of the client that shows it now, if the host can tell
	Ours   bool   // that client shows flocktop too
	Raised bool   // the host brings its own window to the front
	Doubt  string // why the pane itself may not be in front
	Advice string // what the user could set up for a better jump
	// Attach shows the pane in the terminal that runs it, if no client does.
	Attach *exec.Cmd
}

// multiplexer is a Host that is itself shown in other terminals.
type multiplexer interface {
	// clients returns the processes through which the pane's server is shown.
	clients(at layer, procs *proc.Table) []*proc.Process
}

// revealer is a Host that learns which pane is active only when it is asked for that alone.
type revealer interface {
	active(ctx context.Context, pane board.Terminal) bool
}
