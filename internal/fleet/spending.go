package fleet

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// zonedSpender counts days in another machine's time zone. control.Local is one.
type zonedSpender interface {
	SpendingIn(ctx context.Context, zone board.Zone) (*board.Spending, error)
}

// spent is the last that the hosts said of their spending.
type spent struct {
	byHost   map[string]*board.Spending
	problems []string
	asking   chan struct{} // closed when the round that is under way ends; nil if none is
}

// Spending implements control.Reader. A host that is slow or away counts with what it last said.
func (f *Fleet) Spending(ctx context.Context) (*board.Spending, error) {
	patience, asked := time.After(Patience), f.askSpending(ctx)
	sum, err := f.local.Spending(ctx)
	if err != nil {
		return nil, err
	}
	if !f.wants(f.self) {
		sum = &board.Spending{At: sum.At, Days: slices.Clone(sum.Days)}
		for i := range sum.Days {
			sum.Days[i].Usage = board.Usage{}
		}
	}
	select {
	case <-asked:
	case <-patience:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, host := range slices.Sorted(maps.Keys(f.spent.byHost)) {
		addSpending(sum, f.spent.byHost[host], host)
	}
	sum.Problems = append(sum.Problems, f.spent.problems...)
	sum.SortAgents()
	return sum, nil
}

// askSpending starts a round of questions unless one is under way. It outlasts the caller, as a first count is slow.
func (f *Fleet) askSpending(ctx context.Context) (done <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.spent.asking != nil {
		return f.spent.asking
	}
	f.spent.asking = make(chan struct{})
	go func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		names, replies, errs := f.eachHost(ctx, Request{Op: OpSpending, Usage: board.UsageQuery{Zone: f.zone()}})
		f.mu.Lock()
		defer f.mu.Unlock()
		next := spent{byHost: map[string]*board.Spending{}}
		for i, host := range names {
			if theirs := cmp.Or(replies[i].Spending, f.spent.byHost[host]); theirs != nil {
				next.byHost[host] = theirs
			} else {
				next.problems = append(next.problems, notCounted(errs[i]))
			}
		}
		close(f.spent.asking)
		f.spent = next
	}()
	return f.spent.asking
}

// addSpending matches days by their start, as theirs may have been counted yesterday.
func addSpending(sum, theirs *board.Spending, host string) {
	const sameDay, lately = 12 * time.Hour, 5 * time.Minute
	countedToday := false
	for _, day := range theirs.Days {
		at := slices.IndexFunc(sum.Days, func(ours board.DaySpending) bool { return ours.Start.Sub(day.Start).Abs() < sameDay })
		if at < 0 {
			continue
		}
		if sum.Days[at].Usage.Add(&day.Usage); at == len(sum.Days)-1 {
			sum.Today.Add(&day.Usage)
			countedToday = true
		}
	}
	if sum.At.Sub(theirs.At) < lately {
		sum.LastHour.Add(&theirs.LastHour)
	}
	const mostAgents = 100 // as each is searched for, and a host may send any number
	for _, a := range theirs.Agents[:min(len(theirs.Agents), mostAgents)] {
		at := slices.IndexFunc(sum.Agents, func(ours board.AgentSpending) bool { return ours.Agent == a.Agent })
		if at < 0 {
			at, sum.Agents = len(sum.Agents), append(sum.Agents, board.AgentSpending{Agent: a.Agent})
		}
		if sum.Agents[at].Recent.Add(&a.Recent); countedToday {
			sum.Agents[at].Today.Add(&a.Today)
		}
	}
	if theirs.Unread > 0 {
		sum.Problems = append(sum.Problems, host+" is still counting, so its figures are too low")
	}
	for _, problem := range theirs.Problems {
		sum.Problems = append(sum.Problems, host+": "+problem)
	}
}
