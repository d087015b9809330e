package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/when"
	"github.com/flocktop/flocktop/internal/wire"
)

const (
	// sumLife is how long a sum serves other pages. Each starts a process.
	sumLife  = 3 * time.Second
	mostDays = 36500
)

type sums struct {
	spending shared[none, *board.Spending]
	reports  shared[reportKey, *board.UsageReport]
}

type reportKey struct {
	by   board.Grouping
	days int
}

func (s *server) spending(r *http.Request) (wire.Spending, error) {
	spending, err := s.sums.spending.get(r.Context(), none{}, sumLife, s.backend.Spending)
	if err != nil {
		return wire.Spending{}, err
	}
	return wire.FromSpending(spending), nil
}

func (s *server) usage(r *http.Request) (wire.UsageReport, error) {
	query := board.UsageQuery{By: cmp.Or(board.Grouping(r.URL.Query().Get("by")), board.ByDay)}
	if !slices.Contains(board.Groupings(), query.By) {
		return wire.UsageReport{}, badRequest.because("by must be one of %v", board.Groupings())
	}
	days, err := number(r, "days", mostDays)
	b, boardErr := s.hub.board(r.Context())
	if err = cmp.Or(err, boardErr); err != nil {
		return wire.UsageReport{}, err
	}
	if days > 0 {
		query.Since = when.Day(s.Now(), 1-days).Start
	}
	report, err := s.sums.reports.get(r.Context(), reportKey{query.By, days}, sumLife, func(ctx context.Context) (*board.UsageReport, error) {
		if err := s.reading.take(ctx, s.limits.queue, "reads"); err != nil {
			return nil, err
		}
		defer s.reading.free()
		return s.backend.UsageReport(ctx, query)
	})
	if err != nil {
		return wire.UsageReport{}, err
	}
	answer := wire.FromUsageReport(report)
	answer.Limits = wire.FromLimits(b.Limits)
	return answer, nil
}
