package control

import (
	"context"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/journal"
	"github.com/flocktop/flocktop/internal/monitor"
)

// Stats sums up how long agents waited in a period.
func (l *Local) Stats(ctx context.Context, since, until time.Time) (board.WaitStats, error) {
	var keptAt time.Time
	now := l.Now()
	if l.Observed != nil && l.Observed() {
		keptAt = now
	}
	if until.IsZero() || until.After(now) {
		until = now
	}
	return journal.In(l.StateDir).Stats(ctx, since, until, keptAt)
}

// Digest says what became of the sessions since a time. All but its waits come from the agents' own records.
func (l *Local) Digest(ctx context.Context, since time.Time) (board.Digest, error) {
	b, err := l.snapshot(ctx, monitor.Query{Haste: monitor.SessionsOnly, Ended: l.Now().Sub(since)})
	if err != nil {
		return board.Digest{}, err
	}
	digest := b.Digest(since)
	if digest.Waits, err = l.Stats(ctx, since, b.At); err != nil {
		digest.Problems = append(digest.Problems, board.Problem{Source: "journal", Message: err.Error()})
	}
	digest.Problems = append(digest.Problems, digest.Waits.Problems...)
	return digest, ctx.Err()
}
