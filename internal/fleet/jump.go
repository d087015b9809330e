package fleet

import (
	"context"
	"errors"
	"fmt"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

// Doorkeeper is a Transport whose hosts the user can log in to from here.
type Doorkeeper interface {
	Door(host string) control.Door
}

// traveller is what a jump between machines needs of the control at each end. control.Local is one.
type traveller interface {
	Reveal(ctx context.Context, s board.Session) (control.Sighting, error)
	JumpThrough(ctx context.Context, door control.Door, s board.Session, seen control.Sighting) (control.Arrival, error)
	ResumeThrough(ctx context.Context, door control.Door, s board.Session) (control.Arrival, error)
}

func (f *Fleet) door(s *board.Session, verb string) (traveller, control.Door, error) {
	via, _, err := f.reach(s.Host)
	if err != nil {
		return nil, control.Door{}, fmt.Errorf("cannot go there: %w", err)
	}
	here, travels := f.local.(traveller)
	keeper, hasDoors := via.(Doorkeeper)
	if !travels || !hasDoors {
		return nil, control.Door{}, control.NoDoor(s, verb)
	}
	return here, keeper.Door(s.Host), nil
}

// Jump implements control.Control. The host brings the session to the front of its own terminal, and we go to the login that shows that.
func (f *Fleet) Jump(ctx context.Context, s board.Session) (control.Arrival, error) {
	if !s.Remote {
		return f.local.Jump(ctx, s)
	}
	if s.State == board.Ended {
		return control.Arrival{}, errors.New("this session has ended")
	}
	here, door, err := f.door(&s, "jump")
	if err != nil {
		return control.Arrival{}, err
	}
	reply, err := f.call(ctx, s.Host, on(&s, OpFocus))
	if err != nil {
		return control.Arrival{}, err
	}
	arrival, err := here.JumpThrough(ctx, door, s, reply.Sighting)
	if err == nil {
		_ = f.MarkSeen(s) // a mark that cannot be kept must not spoil the jump
	}
	return arrival, err
}

// Resume implements control.Control. The command that a host has sent is never run here.
func (f *Fleet) Resume(ctx context.Context, s board.Session) (control.Arrival, error) {
	if !s.Remote {
		return f.local.Resume(ctx, s)
	}
	if s.State != board.Ended {
		return f.Jump(ctx, s)
	}
	here, door, err := f.door(&s, "resume")
	if err != nil {
		return control.Arrival{}, err
	}
	return here.ResumeThrough(ctx, door, s)
}

// JumpToPane implements control.Control, for this machine's panes.
func (f *Fleet) JumpToPane(ctx context.Context, pane board.TerminalPane) (control.Arrival, error) {
	return f.local.JumpToPane(ctx, pane)
}
