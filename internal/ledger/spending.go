package ledger

import (
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/usage"
	"github.com/flocktop/flocktop/internal/when"
)

// Spending sums the last days, in now's time zone.
func (l *Ledger) Spending(now time.Time) (*board.Spending, error) {
	const today = board.SpendingDays - 1
	var (
		spans    [board.SpendingDays]when.Span
		days     [board.SpendingDays]usage.Tally
		lastHour usage.Tally
		agents   = map[string]struct{ today, recent usage.Tally }{}
	)
	for i := range spans {
		spans[i] = when.Day(now, i-today)
	}
	err := l.transact(toRead, func() {
		day := 0
		l.charges(spans[0].Start, spans[today].End, func(c *charge) {
			for c.at >= spans[day].End.UnixMilli() {
				day++
			}
			days[day].Merge(c.Tally)
			sums := agents[c.kind.agent]
			if sums.recent.Merge(c.Tally); day == today {
				sums.today.Merge(c.Tally)
			}
			agents[c.kind.agent] = sums
		})
		l.charges(now.Add(-time.Hour), now.Add(time.Millisecond), func(c *charge) { lastHour.Merge(c.Tally) })
	})
	if err != nil {
		return nil, l.explain(err)
	}
	s := &board.Spending{At: now, Today: *days[today].Usage(), LastHour: *lastHour.Usage()}
	for i := range days {
		s.Days = append(s.Days, board.DaySpending{Start: spans[i].Start, Usage: *days[i].Usage()})
	}
	for name, sums := range agents {
		s.Agents = append(s.Agents, board.AgentSpending{Agent: name, Today: *sums.today.Usage(), Recent: *sums.recent.Usage()})
	}
	s.SortAgents()
	return s, nil
}
