package agenttest

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
	"github.com/flocktop/flocktop/internal/terminal"
)

// Terminal is a terminal.Host with a pane for each process that was given one.
type Terminal struct {
	Shown  []terminal.Pane
	Broken error // what listing and reading fail with

	lock    sync.Mutex
	screens map[string]string
}

// Show gives a process a pane, or changes what its pane shows.
func (f *Terminal) Show(p *proctest.Process, title, screen string) {
	f.lock.Lock()
	defer f.lock.Unlock()
	if p.TTY == "" {
		p.TTY = "/dev/pts/" + strconv.Itoa(p.PID)
	}
	id := "%" + strconv.Itoa(p.PID)
	f.Shown = slices.DeleteFunc(slices.Clone(f.Shown), func(pane terminal.Pane) bool { return pane.TTY == p.TTY })
	f.Shown = append(f.Shown, terminal.Pane{Terminal: board.Terminal{Kind: "fake", Address: "a", Pane: id, TTY: p.TTY}, Title: title})
	if f.screens == nil {
		f.screens = map[string]string{}
	}
	f.screens[id] = screen
}

// Kind implements terminal.Host.
func (*Terminal) Kind() string { return "fake" }

// Markers implements terminal.Host.
func (*Terminal) Markers() []string { return nil }

// Servers implements terminal.Host.
func (*Terminal) Servers(*proc.Process) []string { return []string{"a"} }

// Panes implements terminal.Host.
func (f *Terminal) Panes(context.Context, string) ([]terminal.Pane, error) {
	f.lock.Lock()
	defer f.lock.Unlock()
	return slices.Clone(f.Shown), f.Broken
}

// Read implements terminal.Host.
func (f *Terminal) Read(_ context.Context, pane board.Terminal) (string, error) {
	f.lock.Lock()
	defer f.lock.Unlock()
	return f.screens[pane.Pane], f.Broken
}

// Focus implements terminal.Host.
func (*Terminal) Focus(context.Context, board.Terminal) (terminal.Focused, error) {
	return terminal.Focused{}, errors.ErrUnsupported
}
