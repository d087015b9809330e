package fleet

import (
	"context"
	"fmt"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

// Jump implements control.Control.
func (f *Fleet) Jump(ctx context.Context, s board.Session) (control.Arrival, error) {
	if !s.Remote {
		return f.local.Jump(ctx, s)
	}
	return control.Arrival{}, fmt.Errorf("cannot go there from here. On %s, run: flocktop jump %s", s.Host, s.HostID())
}

// Resume implements control.Control. The command that a host has sent is never run here.
func (f *Fleet) Resume(ctx context.Context, s board.Session) (control.Arrival, error) {
	if !s.Remote {
		return f.local.Resume(ctx, s)
	}
	return control.Arrival{}, fmt.Errorf("cannot go there from here. On %s, run: flocktop resume %s", s.Host, s.HostID())
}

// JumpToPane implements control.Control.
func (f *Fleet) JumpToPane(ctx context.Context, pane board.TerminalPane) (control.Arrival, error) {
	if pane.Remote != "" {
		return control.Arrival{}, fmt.Errorf("cannot go there: the pane is on %s", pane.Remote)
	}
	return f.local.JumpToPane(ctx, pane)
}
