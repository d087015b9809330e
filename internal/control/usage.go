package control

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/ledger"
	"github.com/flocktop/flocktop/internal/monitor"
)

// Usage brings the ledger up to date, and sums it. progress, which may be nil, is
// told how many bytes are read, and of how many. If ctx ends, what was read is kept.
//
// It works in this process, and a first read can take up to 100 MB.
func (l *Local) Usage(ctx context.Context, query board.UsageQuery, progress func(read, total int64)) (report *board.UsageReport, err error) {
	update := ledger.Update{Now: l.Now()}
	if progress != nil {
		update.Progress = func(p ledger.Progress) { progress(p.Read, p.Total) }
	}
	m, err := l.Open()
	if err != nil {
		return nil, err
	}
	update.Stores = storesOf(ctx, m)
	limits := slices.DeleteFunc(m.PlanLimits(ctx), func(limit board.Limit) bool {
		return len(query.Agents) > 0 && !slices.Contains(query.Agents, limit.Agent)
	})
	m.Close()
	report, err = usageIn(ctx, l.StateDir, update, query)
	if unwritable, ok := errors.AsType[*ledger.UnwritableError](err); ok {
		scratch, scratchErr := os.MkdirTemp("", "flocktop-usage")
		if scratchErr != nil {
			return nil, err
		}
		defer os.RemoveAll(scratch)
		if report, err = usageIn(ctx, scratch, update, query); err == nil {
			report.Problems = append(report.Problems, fmt.Sprintf("%v; this counts only the transcripts that remain", unwritable))
		}
	}
	if err == nil {
		report.Limits = limits
	}
	return report, err
}

func usageIn(ctx context.Context, stateDir string, update ledger.Update, query board.UsageQuery) (*board.UsageReport, error) {
	book, err := ledger.Open(ctx, stateDir)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	done, err := book.Update(ctx, update)
	if err != nil {
		return nil, err
	}
	report, err := book.Report(query, inZone(update.Now, query.Zone).Location())
	if err == nil {
		report.Problems = done.Problems
	}
	return report, err
}

func (l *Local) stores(ctx context.Context) ([]ledger.Store, error) {
	m, err := l.Open()
	if err != nil {
		return nil, err
	}
	defer m.Close()
	return storesOf(ctx, m), nil
}

func storesOf(ctx context.Context, m *monitor.Monitor) []ledger.Store {
	homes := m.AccountantHomes(ctx)
	var stores []ledger.Store
	for _, a := range m.Agents {
		if accountant, ok := a.(agent.Accountant); ok {
			stores = append(stores, ledger.Store{Agent: a.Name(), Homes: homes[a.Name()], Books: accountant.Books})
		}
	}
	return stores
}

// Spending brings the ledger up to date, and returns the last days. Call it about
// once a minute, and again at once while the answer has bytes Unread.
//
// The work is done by a child process, so that its memory is not the caller's.
func (l *Local) Spending(ctx context.Context) (*board.Spending, error) {
	return l.SpendingIn(ctx, board.Zone{})
}

// SpendingIn is Spending in the days of another machine.
func (l *Local) SpendingIn(ctx context.Context, zone board.Zone) (*board.Spending, error) {
	if l.Program == nil {
		return l.spending(ctx, zone, func() {})
	}
	program, err := l.Program()
	if err != nil {
		return nil, err
	}
	return spendingFrom(ctx, program, zone, inZone(l.Now(), zone).Location())
}

const (
	// spendingTurn is how long spending reads before it answers with what it has.
	spendingTurn = 15 * time.Second
	// longRead is about a second's work. Less disturbs nobody, and at low priority a busy machine would keep the board waiting for it.
	longRead = 256 << 20
)

// spending is Spending in this process. It calls giveWay while a long read goes on.
func (l *Local) spending(ctx context.Context, zone board.Zone, giveWay func()) (*board.Spending, error) {
	stores, err := l.stores(ctx)
	if err != nil {
		return nil, err
	}
	book, err := ledger.Open(ctx, l.StateDir)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	turn, stop := context.WithCancel(ctx)
	defer stop()
	var began time.Time
	done, err := book.Update(turn, ledger.Update{Stores: stores, Now: l.Now(), Routine: true, Progress: func(p ledger.Progress) {
		if p.Read > longRead {
			giveWay()
		}
		if began.IsZero() {
			began = time.Now()
		} else if time.Since(began) > spendingTurn && p.Read > 0 { // each turn must get further than the last
			stop()
		}
	}})
	if err != nil && (ctx.Err() != nil || !errors.Is(err, context.Canceled)) {
		return nil, err
	}
	spending, err := book.Spending(inZone(l.Now(), zone))
	if err == nil {
		spending.Unread, spending.Problems = done.Total-done.Read, done.Problems
	}
	return spending, err
}
