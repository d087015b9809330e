package demo

import (
	"context"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// UsageReport shares each day of Spending out among the samples, by their cost.
func (r Records) UsageReport(ctx context.Context, query board.UsageQuery) (*board.UsageReport, error) {
	spending, err := r.Spending(ctx)
	if err != nil {
		return nil, err
	}
	spenders := slices.DeleteFunc(r.board().Sessions, func(s board.Session) bool { return s.Usage == nil || s.Usage.Cost() == 0 })
	var all, total float64
	for i := range spenders {
		all += spenders[i].Usage.Cost()
	}
	report := &board.UsageReport{UsageQuery: query}
	for _, day := range spending.Days {
		if day.Start.Before(query.Since) {
			continue
		}
		total += day.Usage.Cost()
		for i := range spenders {
			s := &spenders[i]
			key := map[board.Grouping]string{
				board.ByDay: day.Start.Format(time.DateOnly), board.ByMonth: day.Start.Format("2006-01"),
				board.ByModel: s.Model, board.ByProject: s.Project, board.ByAgent: s.Agent, board.BySession: s.ID,
			}[query.By]
			at := slices.IndexFunc(report.Rows, func(row board.UsageRow) bool { return row.Key == key })
			if at < 0 {
				at, report.Rows = len(report.Rows), append(report.Rows, board.UsageRow{Key: key, Title: s.Title, Project: s.Project})
			}
			report.Rows[at].Usage = costing(report.Rows[at].Usage.Cost() + day.Usage.Cost()*s.Usage.Cost()/all)
		}
	}
	report.Total = costing(total)
	board.SortUsage(report.Rows, query.By)
	return report, nil
}

func costing(usd float64) board.Usage {
	const tokensPerDollar = 1_300_000
	return *usage(int64(usd*tokensPerDollar), usd)
}
