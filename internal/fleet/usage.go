package fleet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

// askedAtOnce bounds the hosts that read their ledgers for us at one time.
const askedAtOnce = 32

// zonedSpender counts days in another machine's time zone. control.Local is one.
type zonedSpender interface {
	SpendingIn(ctx context.Context, zone board.Zone) (*board.Spending, error)
}

func (f *Fleet) zone() board.Zone { return control.ZoneOf(f.now()) }

// eachHost asks all the hosts, and returns their replies and errors in the order of their names.
func (f *Fleet) eachHost(ctx context.Context, r Request) (names []string, replies []Reply, errs []error) {
	f.await(ctx, f.After(Patience))
	f.mu.Lock()
	names = f.missing()
	for _, m := range f.distinct() {
		names = append(names, m.Name)
	}
	f.mu.Unlock()
	slices.Sort(names)
	replies, errs = make([]Reply, len(names)), make([]error, len(names))
	var asking errgroup.Group
	asking.SetLimit(askedAtOnce)
	for i, name := range names {
		asking.Go(func() error {
			if replies[i], errs[i] = f.call(ctx, name, r); errs[i] == nil && replies[i].Usage == nil && replies[i].Spending == nil {
				errs[i] = fmt.Errorf("%s: %w", name, errEmptyReply)
			}
			return nil
		})
	}
	_ = asking.Wait() // the errors are in errs
	return names, replies, errs
}

// UsageReport implements control.Reader.
func (f *Fleet) UsageReport(ctx context.Context, query board.UsageQuery) (*board.UsageReport, error) {
	return f.UsageWith(ctx, query, f.local.UsageReport)
}

// UsageReader reads this machine's usage.
type UsageReader func(context.Context, board.UsageQuery) (*board.UsageReport, error)

// UsageWith sums all the hosts' usage, in our days, with what own reads of this machine's. It names each host that it lacks in Problems.
func (f *Fleet) UsageWith(ctx context.Context, query board.UsageQuery, own UsageReader) (*board.UsageReport, error) {
	sum := &board.UsageReport{UsageQuery: query}
	var working errgroup.Group
	if f.wants(f.self) {
		working.Go(func() (err error) {
			sum, err = own(ctx, query)
			return err
		})
	}
	request := Request{Op: OpUsage, Usage: query}
	request.Usage.Zone = f.zone()
	names, replies, errs := f.eachHost(ctx, request)
	if err := cmp.Or(working.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	for i, host := range names {
		if theirs := replies[i].Usage; errs[i] == nil && theirs != nil {
			addReport(sum, theirs, host)
		} else {
			sum.Problems = append(sum.Problems, notCounted(errs[i]))
		}
	}
	sum.Problems = append(sum.Problems, f.troubles()...)
	sum.Rows = mergeRows(sum.Rows, query.By)
	return sum, nil
}

// troubles are why whole hosts may be missing.
func (f *Fleet) troubles() (problems []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, source := range slices.Sorted(maps.Keys(f.trouble)) {
		problems = append(problems, source+": "+f.trouble[source])
	}
	return problems
}

func notCounted(err error) string { return fmt.Sprintf("not counted: %v", cmp.Or(err, errEmptyReply)) }

func addReport(sum, theirs *board.UsageReport, host string) {
	for _, row := range theirs.Rows {
		if sum.By == board.BySession {
			row.Key = board.OnHost(host, row.Key)
		}
		sum.Rows = append(sum.Rows, row)
	}
	sum.Total.Add(&theirs.Total)
	sum.Unpriced = slices.Compact(slices.Sorted(slices.Values(append(sum.Unpriced, theirs.Unpriced...))))
	for _, problem := range theirs.Problems {
		sum.Problems = append(sum.Problems, host+": "+problem)
	}
}

func mergeRows(rows []board.UsageRow, by board.Grouping) []board.UsageRow {
	merged, at := []board.UsageRow{}, map[string]int{}
	for _, row := range rows {
		if i, seen := at[row.Key]; seen {
			merged[i].Usage.Add(&row.Usage)
		} else {
			at[row.Key], merged = len(merged), append(merged, row)
		}
	}
	board.SortUsage(merged, by)
	return merged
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
	for _, a := range theirs.Agents[:min(len(theirs.Agents), 100)] {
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
