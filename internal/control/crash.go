package control

import (
	"context"
	"math"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
)

// Crashed returns the session with this id if it has crashed, and else nil.
func (l *Local) Crashed(ctx context.Context, id string) *board.Session {
	b, err := l.snapshot(ctx, monitor.Query{
		Haste: monitor.SessionsOnly, Ended: math.MaxInt64 / 2, Match: func(agent, own string) bool { return agent+":"+own == id },
	})
	if err != nil {
		return nil
	}
	for i := range b.Sessions {
		if s := &b.Sessions[i]; s.ID == id && s.Reason == board.Crashed {
			return s
		}
	}
	return nil
}
