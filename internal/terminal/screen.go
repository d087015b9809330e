package terminal

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// gnuScreen is neither read nor typed into: its hardcopy keeps one byte of each
// character, and nothing tells whether a window is in copy mode.
type gnuScreen struct{ seen sightings }

func (*gnuScreen) Kind() string { return "screen" }

func (*gnuScreen) Markers() []string { return []string{"STY", "WINDOW"} }

func (s *gnuScreen) Servers(p *proc.Process) []string {
	if !madeBy(p, "screen") {
		return nil
	}
	session, window := given(p, "STY"), given(p, "WINDOW")
	_, name, ok := strings.Cut(session, ".") // after the server's pid
	if !ok || !isNumber(window) {
		return nil
	}
	return s.seen.note(p, Pane{Terminal: board.Terminal{Kind: s.Kind(), Server: name, Address: session, Pane: window, Location: name + ":" + window}})
}

func (s *gnuScreen) Panes(_ context.Context, session string) ([]Pane, error) {
	return s.seen.on(session), nil
}

func (*gnuScreen) Read(context.Context, board.Terminal) (string, error) {
	return "", errors.ErrUnsupported
}

func (s *gnuScreen) Focus(ctx context.Context, pane board.Terminal) (Focused, error) {
	_, err := call{program: "screen", args: []string{"-S", serverPID(pane), "-X", "select", pane.Pane}}.run(ctx)
	return Focused{Attach: attachCommand("STY", "screen", "-p", pane.Pane, "-x", serverPID(pane))}, err
}

func (*gnuScreen) active(ctx context.Context, pane board.Terminal) bool {
	// The @ keeps the answer off the user's message line.
	out, _ := call{program: "screen", args: []string{"-S", serverPID(pane), "-Q", "@number"}}.run(ctx)
	return strings.HasPrefix(out, pane.Pane+" ")
}

// serverPID names the session in a way that outlasts a change of its name.
func serverPID(pane board.Terminal) string {
	pid, _, _ := strings.Cut(pane.Address, ".")
	return pid + "."
}

// clients goes by the server's files, as it holds each client's tty open. Where
// screen is setgid, they cannot be read.
func (*gnuScreen) clients(at layer, procs *proc.Table) (clients []*proc.Process) {
	files, err := at.maker.Files()
	if err != nil {
		return clientsByName(procs, at.maker, at.pane.Server)
	}
	for _, p := range procs.All() {
		if p.Name == at.maker.Name && p.TTY != "" && slices.Contains(files, p.TTY) {
			clients = append(clients, p)
		}
	}
	return clients
}
