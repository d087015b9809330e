package control

import (
	"context"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc"
)

// withTarget looks at one live session. The target is valid until do returns.
func (l *Local) withTarget(ctx context.Context, id string, do func(*monitor.Target) error) error {
	m, err := l.Open()
	if err != nil {
		return err
	}
	defer m.Close()
	target, err := m.Target(ctx, id)
	if err != nil {
		return err
	}
	return do(target)
}

// withProcs reads the process table, for a jump that starts from no session of this machine.
func (l *Local) withProcs(do func(*proc.Table) (Arrival, error)) (Arrival, error) {
	m, err := l.Open()
	if err != nil {
		return Arrival{}, err
	}
	defer m.Close()
	if err := m.Procs().Scan(l.Now(), true); err != nil {
		return Arrival{}, err
	}
	return do(m.Procs())
}

func (l *Local) snapshot(ctx context.Context, query monitor.Query) (*board.Board, error) {
	m, err := l.Open()
	if err != nil {
		return nil, err
	}
	defer m.Close()
	return m.Snapshot(ctx, query)
}
