package terminal

import (
	"context"
	"errors"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// windowOnly is a terminal that cannot be asked about its tabs. It costs no
// question, and a jump gets as far as its window.
type windowOnly struct {
	kind     string
	programs []string // how its processes' names begin
	advice   string   // how the user could make it tell more
	seen     sightings
}

func (w *windowOnly) Kind() string { return w.kind }

func (*windowOnly) Markers() []string { return nil }

func (w *windowOnly) Servers(p *proc.Process) []string {
	if !madeBy(p, w.programs...) {
		return nil
	}
	return w.seen.note(p, Pane{Terminal: board.Terminal{Kind: w.kind, Location: w.kind}})
}

func (w *windowOnly) Panes(context.Context, string) ([]Pane, error) { return w.seen.on(""), nil }

func (*windowOnly) Read(context.Context, board.Terminal) (string, error) {
	return "", errors.ErrUnsupported
}

func (w *windowOnly) Focus(context.Context, board.Terminal) (Focused, error) {
	return Focused{Advice: w.advice}, nil
}
