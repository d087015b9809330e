package ledger

import (
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/usage"
)

// quarter is the period of a sum. Every time zone's days, and every price, begin on one.
const quarter = int64(15 * time.Minute / time.Millisecond)

// sums gathers changes to the table of sums, within a transaction.
type sums struct {
	*Ledger
	tiers   []int64
	changes map[sumKey]figures
}

type sumKey struct{ at, account, kind, tier int64 }

func (l *Ledger) newSums() *sums {
	return &sums{Ledger: l, tiers: l.storedTiers(), changes: map[sumKey]figures{}}
}

func (l *Ledger) storedTiers() (tiers []int64) {
	for row := range l.rows("SELECT above FROM tiers ORDER BY above") {
		tiers = append(tiers, row.ColumnInt64(0))
	}
	return tiers
}

func (l *Ledger) storedKinds() map[int64]*kind {
	kinds := map[int64]*kind{}
	for row := range l.rows("SELECT id, agent, model, flags FROM kinds") {
		kinds[row.ColumnInt64(0)] = &kind{row.ColumnText(1), row.ColumnText(2), flags(row.ColumnInt64(3))}
	}
	return kinds
}

// add counts an entry, or with a sign of -1 takes it back.
func (s *sums) add(e *entry, sign int64) {
	key := sumKey{at: e.at - e.at%quarter, account: e.account, kind: e.kind}
	if below, _ := slices.BinarySearch(s.tiers, e.prompt()); below > 0 {
		key.tier = s.tiers[below-1]
	}
	sum := s.changes[key]
	for i := range sum {
		sum[i] += sign * e.figures[i]
	}
	const most = 20_000
	if s.changes[key] = sum; len(s.changes) == most {
		s.flush()
	}
}

func (s *sums) flush() {
	for k, f := range s.changes {
		s.put(`INSERT INTO sums VALUES (?, ?, ?, ?, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT DO UPDATE SET
			input = input + ?5, cache_write = cache_write + ?6, write_1h = write_1h + ?7,
			cache_read = cache_read + ?8, output = output + ?9, stated = stated + ?10`,
			k.at, k.account, k.kind, k.tier, f[0], f[1], f[2], f[3], f[4], f[5])
	}
	clear(s.changes)
}

// hasTiers reports whether each sum has one price under today's prices.
func (l *Ledger) hasTiers() bool {
	stored := l.storedTiers()
	return !slices.ContainsFunc(usage.Tiers(), func(above int64) bool { return !slices.Contains(stored, above) })
}

// addTiers sums the responses again if the prices have a new tier. None is ever
// dropped, so two versions of flocktop do not undo each other's work.
func (l *Ledger) addTiers() {
	if l.hasTiers() {
		return
	}
	_ = l.transact(toWrite, func() { // the error stays in l.err
		for _, above := range usage.Tiers() {
			l.put("INSERT OR IGNORE INTO tiers VALUES (?)", above)
		}
		l.exec("DELETE FROM sums")
		sums := l.newSums()
		for row := range l.rows("SELECT " + entryColumns + " FROM responses") {
			sums.add(new(entryIn(row)), 1)
		}
		sums.flush()
	})
}
