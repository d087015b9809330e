package cli

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/fleet/stream"
	"github.com/flocktop/flocktop/internal/monitor"
)

// find returns the session that a SESSION argument names, on whichever host that means.
func (env *Env) find(ctx context.Context, name string) (*board.Session, error) {
	return env.whereNamed(ctx, name, stream.Want{}, func(name string) (*board.Session, error) {
		s, _, err := env.lookFor(ctx, name)
		return s, err
	})
}

// findQuickly is find, without the wait that measuring CPU takes.
func (env *Env) findQuickly(ctx context.Context, name string) (*board.Session, error) {
	return env.whereNamed(ctx, name, stream.Want{}, func(name string) (*board.Session, error) { return env.findHereQuickly(ctx, name) })
}

func (env *Env) findHereQuickly(ctx context.Context, name string) (*board.Session, error) {
	b, err := env.glance(ctx)
	if err != nil {
		return nil, err
	}
	if found, err := b.Find(name); !errors.Is(err, board.ErrNoSession) {
		return found, err
	}
	found, _, err := env.lookFor(ctx, name)
	return found, err
}

// glance returns this machine's live sessions, and nothing that takes time.
func (env *Env) glance(ctx context.Context) (*board.Board, error) {
	m, _, err := env.open()
	if err != nil {
		return nil, err
	}
	defer m.Close()
	return m.Snapshot(ctx, monitor.Query{Haste: monitor.SessionsOnly})
}

// lookFor looks on this machine: among the live sessions, then those that ended recently, then in
// all history, where only an id can be searched for without reading every file.
// If none has the name, it returns the live and recent ones.
func (env *Env) lookFor(ctx context.Context, name string) (found *board.Session, recent []*board.Session, err error) {
	s, err := env.setup()
	if err != nil {
		return nil, nil, err
	}
	found, recent, b, err := env.lookBack(ctx, s, name)
	if b != nil {
		env.remarkProblems(b)
	}
	return found, recent, err
}

// lookBack prints nothing, and also returns the last board that it made.
func (env *Env) lookBack(ctx context.Context, s setup, name string) (found *board.Session, recent []*board.Session, b *board.Board, err error) {
	m, err := env.monitor(s)
	if err != nil {
		return nil, nil, nil, err
	}
	defer m.Close()
	for _, query := range []monitor.Query{
		{},
		{Haste: monitor.Hasty, Ended: recently},
		{Haste: monitor.Hasty, Ended: math.MaxInt64 / 2, Match: func(agent, id string) bool {
			return (&board.Session{ID: agent + ":" + id, Agent: agent}).HasIDPart(name)
		}},
	} {
		if b, err = m.Snapshot(ctx, query); err != nil {
			return nil, nil, nil, err
		}
		if found, err := b.Find(name); !errors.Is(err, board.ErrNoSession) {
			return found, nil, b, err
		}
		for i := range b.Sessions {
			if query.Ended == recently {
				recent = append(recent, &b.Sessions[i])
			}
		}
	}
	return nil, recent, b, fmt.Errorf("%w: %q; `flocktop list --all` lists them", board.ErrNoSession, name)
}

func (env *Env) completeSession(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	m, _, err := env.open()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	defer m.Close()
	var names []string
	if b, err := m.Snapshot(command.Context(), monitor.Query{Haste: monitor.Hasty}); err == nil && len(args) == 0 {
		for i := range b.Sessions {
			s := &b.Sessions[i]
			names = append(names, fmt.Sprintf("%s\t%s, %s: %s", s.ID, s.State, s.Project, s.Title))
			if s.Name != "" {
				names = append(names, fmt.Sprintf("%s\t%s, %s", s.Name, s.State, s.Project))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
