package fleet

import (
	"context"

	"github.com/flocktop/flocktop/internal/board"
)

// Spending implements control.Reader.
func (f *Fleet) Spending(ctx context.Context) (*board.Spending, error) { return f.local.Spending(ctx) }

// UsageReport implements control.Reader.
func (f *Fleet) UsageReport(ctx context.Context, query board.UsageQuery) (*board.UsageReport, error) {
	return f.local.UsageReport(ctx, query)
}
