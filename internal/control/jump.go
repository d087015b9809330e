package control

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
)

// Jump brings a session's pane to the front. If it cannot, the error says where the session is.
func (l *Local) Jump(ctx context.Context, s board.Session) (Arrival, error) {
	switch {
	case s.State == board.Ended:
		return Arrival{}, errors.New("this session has ended")
	case s.Terminal == nil:
		return Arrival{}, errors.New("this session is detached: no terminal shows it")
	}
	at := slices.IndexFunc(l.Terminals, func(host terminal.Host) bool { return host.Kind() == s.Terminal.Kind })
	if at < 0 {
		return Arrival{}, fmt.Errorf("this session is on %s, in a terminal that flocktop cannot focus", s.Terminal.TTY)
	}
	host := l.Terminals[at]

	// A server that was started anew gives the same pane ids to other programs.
	panes, err := host.Panes(ctx, s.Terminal.Address)
	if err != nil {
		return Arrival{}, err
	}
	at = slices.IndexFunc(panes, func(p terminal.Pane) bool { return p.Pane == s.Terminal.Pane && p.TTY == s.Terminal.TTY })
	if at < 0 {
		return Arrival{}, fmt.Errorf("%s pane %s is gone", host.Kind(), s.Terminal.Location)
	}
	focused, err := host.Focus(ctx, panes[at].Terminal)
	if err != nil {
		return Arrival{}, err
	}
	_ = l.MarkSeen(s) // a mark that cannot be kept must not spoil the jump

	arrival := Arrival{Message: "went to " + panes[at].Location, Attach: focused.Attach}
	if focused.Elsewhere != "" {
		arrival.Message += " in the terminal on " + focused.Elsewhere
	}
	return arrival, nil
}

// Watched reports whether the user is looking at a session's pane now.
func (l *Local) Watched(ctx context.Context, s board.Session) bool {
	if s.Terminal == nil {
		return false
	}
	_, pane, err := terminal.Confirm(ctx, l.Terminals, *s.Terminal)
	return err == nil && pane.Visible
}
