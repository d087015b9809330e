package fleet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

// askedAtOnce bounds the hosts that read their ledgers for us at one time.
const askedAtOnce = 32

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
