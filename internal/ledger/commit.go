package ledger

import (
	"cmp"
	"slices"

	"github.com/flocktop/flocktop/internal/text"
)

// commit enters a batch, and empties it.
func (l *Ledger) commit(b *batch) error {
	if len(b.entries)+len(b.details)+len(b.marks) == 0 {
		return l.err
	}
	defer func() { *b = batch{entries: b.entries[:0]} }()
	entries := b.merged()
	return l.transact(toWrite, func() {
		accounts, kinds := l.enterAccounts(b), l.enterKinds(b)
		for _, e := range entries {
			e.account, e.kind = accounts[e.account], kinds[e.kind]
		}
		sums := l.newSums()
		entries = l.enterIDs(entries, sums)
		l.enterResponses(entries, sums)
		sums.flush()
		for _, p := range b.marks {
			l.exec("REPLACE INTO sources VALUES (?, ?, ?, ?, ?)", p.id(), p.seal, p.stamp.ModTime().UnixMilli(), p.path, p.bookmark)
		}
	})
}

func (l *Ledger) enterAccounts(b *batch) (ids []int64) {
	const longestTitle = 120
	kept := func(title string) string { return text.Line(text.WithoutKeys(title), longestTitle) }
	for i, name := range b.accounts.list {
		a := &b.details[i]
		ids = append(ids, l.number(`
			INSERT INTO accounts (agent, session, parent, cwd, title, prompt) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
			ON CONFLICT DO UPDATE SET parent = iif(?3 = '', parent, ?3), cwd = iif(?4 = '', cwd, ?4),
				title = iif(?5 = '', title, ?5), prompt = iif(prompt = '', ?6, prompt)
			RETURNING id`, name.agent, name.session, a.Parent, a.Cwd, kept(a.Title), kept(a.Prompt)))
	}
	return ids
}

func (l *Ledger) enterKinds(b *batch) (ids []int64) {
	for _, k := range b.kinds.list {
		ids = append(ids, l.number(`INSERT INTO kinds (agent, model, flags) VALUES (?1, ?2, ?3)
			ON CONFLICT DO UPDATE SET flags = ?3 RETURNING id`, k.agent, k.model, int64(k.flags)))
	}
	return ids
}

// enterIDs takes entries in the order of their ids, and leaves out those that are stored as they are.
func (l *Ledger) enterIDs(entries []*entry, sums *sums) (changed []*entry) {
	insert := newInsertion("INSERT OR IGNORE INTO response_ids VALUES", 2)
	numbers := make([]int64, 0, insert.columns*rowsAtOnce)
	changed = entries[:0]
	for some := range slices.Chunk(entries, rowsAtOnce) {
		numbers = numbers[:0]
		for _, e := range some {
			numbers = append(numbers, e.id, e.at)
		}
		allNew := l.putRows(insert, numbers) == len(some)
		for _, e := range some {
			if allNew || l.makeRoom(e, sums) {
				changed = append(changed, e)
			}
		}
	}
	return changed
}

// makeRoom reports whether a response has to be stored. If it revises a stored one, that is taken out, and e becomes both.
func (l *Ledger) makeRoom(e *entry, sums *sums) bool {
	var stored entry
	for row := range l.rows("SELECT "+entryColumns+" FROM response_ids JOIN responses USING (at, id) WHERE id = ?", e.id) {
		stored = entryIn(row)
	}
	if stored == (entry{}) {
		return true
	}
	revised := stored
	if revised.absorb(e); revised == stored {
		return false
	}
	l.put("DELETE FROM responses WHERE at = ? AND id = ?", stored.at, stored.id)
	l.put("UPDATE response_ids SET at = ? WHERE id = ?", revised.at, revised.id)
	sums.add(&stored, -1)
	*e = revised
	return true
}

func (l *Ledger) enterResponses(entries []*entry, sums *sums) {
	// With FAIL, SQLite keeps no journal for the statement. An error undoes the whole transaction.
	insert := newInsertion("INSERT OR FAIL INTO responses VALUES", 5+len(figures{}))
	numbers := make([]int64, 0, insert.columns*rowsAtOnce)
	slices.SortFunc(entries, func(x, y *entry) int { return cmp.Compare(x.at, y.at) }) // the table's own order
	for some := range slices.Chunk(entries, rowsAtOnce) {
		numbers = numbers[:0]
		for _, e := range some {
			var copied int64
			if e.copied {
				copied = 1
			}
			numbers = append(append(numbers, e.at, e.id, e.account, e.kind, copied), e.figures[:]...)
			sums.add(e, 1)
		}
		l.putRows(insert, numbers)
	}
}
