package ledger

import (
	"math/rand/v2"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/usage"
)

// The plain twin of the sums: each response priced and dated on its own.
func TestReportsEqualThePlainSums(t *testing.T) {
	t.Cleanup(func() { usage.Override(nil) })
	d, dice := newDesk(t), rand.New(rand.NewPCG(1, 2))
	first := time.Date(2026, 3, 7, 0, 0, 0, 0, time.UTC) // clocks change on the 8th, and a price on the 13th
	moment := func() time.Time { return first.Add(time.Duration(dice.Int64N(8*24*3600_000)) * time.Millisecond) }
	var all []usage.Reply
	for id := range 1500 {
		r := usage.Reply{
			Model: []string{"claude-opus-4-6", "claude-haiku-5-5", "mine"}[dice.IntN(3)], At: moment(),
			Input: []int64{77_777, 77_778, 100_000, 100_001, 200_000, 200_001}[dice.IntN(6)], Output: dice.Int64N(1000),
		}
		all = append(all, r)
		d.append(transcriptOf("a"), reply(id, r.At, r.Model, r.Input, r.Output))
	}
	check := func(query board.UsageQuery, zoneName string) {
		zone, err := time.LoadLocation(zoneName)
		d.must(err)
		want, got, days := map[string]board.Usage{}, map[string]board.Usage{}, map[string]usage.Tally{}
		for _, r := range all {
			if day := r.At.In(zone).Format(time.DateOnly); !r.At.Before(query.Since) && (query.Until.IsZero() || r.At.Before(query.Until)) {
				sum := days[day]
				sum.Add(&r)
				days[day], want[day] = sum, *sum.Usage()
			}
		}
		for _, row := range d.report(query, zone).Rows {
			got[row.Key] = row.Usage
		}
		equal(t, zoneName, got, want)
	}
	checkAll := func() {
		for _, zone := range []string{"UTC", "America/New_York", "Asia/Kathmandu", "Pacific/Chatham"} {
			since := all[dice.IntN(len(all))].At
			check(board.UsageQuery{By: board.ByDay}, zone)
			check(board.UsageQuery{By: board.ByDay, Since: since, Until: moment()}, zone)
			check(board.UsageQuery{By: board.ByDay, Since: since, Until: since.Add(time.Millisecond)}, zone)
			check(board.UsageQuery{By: board.ByDay, Until: since}, zone)
		}
	}
	d.update()
	checkAll()
	equal(t, "unpriced", d.report(board.UsageQuery{By: board.ByDay}, time.UTC).Unpriced, []string{"mine"})

	usage.Override([]usage.Price{{Model: "mine", Input: 1, Output: 2}, {Model: "mine", Above: 77_777, Input: 3, Output: 4}})
	checkAll() // from the responses, as the sums lack that tier
	d.update()
	checkAll()
}

func TestSpending(t *testing.T) {
	d, now := newDesk(t), noon.Add(7*time.Minute).In(time.FixedZone("", 11*3600)) // 23:07
	for id, ago := range []time.Duration{0, time.Hour, time.Hour + time.Second, 24 * time.Hour, 40 * 24 * time.Hour} {
		d.append(transcriptOf("a"), reply(id, now.Add(-ago), opus, 1_000_000, 0))
	}
	d.update()
	spent := func(millions int64) board.Usage {
		return board.Usage{Input: millions * 1_000_000, CostUSD: new(4 * float64(millions))}
	}
	d.with(func(l *Ledger) {
		s, err := l.Spending(now)
		d.must(err)
		equal(t, "last hour and today", []board.Usage{s.LastHour, s.Today}, []board.Usage{spent(2), spent(3)})
		equal(t, "agents", s.Agents, []board.AgentSpending{{Agent: "claude", Today: spent(3), Recent: spent(4)}})
		midnight := func(day int) time.Time { return time.Date(2026, 12, day, 0, 0, 0, 0, now.Location()) }
		equal(t, "days", s.Days[board.SpendingDays-3:], []board.DaySpending{
			{Start: midnight(8)}, {Start: midnight(9), Usage: spent(1)}, {Start: midnight(10), Usage: spent(3)},
		})
	})
}
