package ledger

import (
	"cmp"
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/text"
)

// batch is what the next transaction enters.
type batch struct {
	entries  []ranked
	accounts numbered[accountName]
	details  []agent.Account // by account
	kinds    numbered[kind]
	marks    []parcel
}

type accountName struct{ agent, session string }

// ranked is an entry and its turn: by file, then by line.
type ranked struct {
	entry
	turn int64
}

// numbered gives each value an index.
type numbered[T comparable] struct {
	list    []T
	indexes map[T]int64
	last    int64
}

func (n *numbered[T]) index(value T) int64 {
	if len(n.list) > 0 && n.list[n.last] == value {
		return n.last
	}
	index, known := n.indexes[value]
	if !known {
		if n.indexes == nil {
			n.indexes = map[T]int64{}
		}
		index = int64(len(n.list))
		n.indexes[value], n.list = index, append(n.list, value)
	}
	n.last = index
	return index
}

// batchEntries is as large as memory allows: in a long history, each transaction rewrites most of the index of ids.
const batchEntries = 1 << 17

func (b *batch) full(entries int) bool {
	const others = 5000
	return len(b.entries) > entries || len(b.details)+len(b.marks) > others
}

func (b *batch) account(agentName, session string) int64 {
	index := b.accounts.index(accountName{agentName, session})
	if int(index) == len(b.details) {
		b.details = append(b.details, agent.Account{})
	}
	return index
}

func (b *batch) add(p parcel) {
	if need := len(b.entries) + len(p.entries); need > cap(b.entries) && need > parcelSize {
		b.entries = append(make([]ranked, 0, batchEntries), b.entries...) // only what is used takes memory
	}
	for i := range p.entries {
		f := &p.entries[i]
		f.account, f.kind = b.account(p.agent, f.session), b.kinds.index(kind{p.agent, f.model, f.flags})
		b.entries = append(b.entries, ranked{f.entry, int64(p.rank)<<32 | int64(len(b.entries))})
	}
	for _, a := range p.accounts {
		index := b.account(p.agent, a.Session)
		known := &b.details[index]
		known.Parent, known.Cwd = cmp.Or(a.Parent, known.Parent), cmp.Or(a.Cwd, known.Cwd)
		known.Title, known.Prompt = cmp.Or(text.Cut(a.Title, agent.MaxLine), known.Title), cmp.Or(known.Prompt, text.Cut(a.Prompt, agent.MaxLine))
	}
	if p.bookmark != "" {
		p.entries, p.accounts = nil, nil
		b.marks = append(b.marks, p)
	}
}

// merged returns one entry for each response, in the order of their ids.
func (b *batch) merged() []*entry {
	sorted := make([]*ranked, len(b.entries))
	for i := range sorted {
		sorted[i] = &b.entries[i]
	}
	slices.SortFunc(sorted, func(x, y *ranked) int {
		if x.id != y.id {
			return cmp.Compare(x.id, y.id)
		}
		return cmp.Compare(x.turn, y.turn)
	})
	entries := make([]*entry, 0, len(sorted))
	for _, next := range sorted {
		if n := len(entries); n > 0 && entries[n-1].id == next.id {
			entries[n-1].absorb(&next.entry)
		} else {
			entries = append(entries, &next.entry)
		}
	}
	return entries
}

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
		sums, changed := l.newSums(), entries[:0]
		for some := range slices.Chunk(entries, rowsAtOnce) {
			allNew := l.enterIDs(some)
			for _, e := range some {
				if allNew || l.makeRoom(e, sums) {
					changed = append(changed, e)
				}
			}
		}
		slices.SortFunc(changed, func(x, y *entry) int { return cmp.Compare(x.at, y.at) })
		for some := range slices.Chunk(changed, rowsAtOnce) {
			l.insert(some)
		}
		for _, e := range changed {
			sums.add(e, 1)
		}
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

// enterIDs reports whether all of them are new.
func (l *Ledger) enterIDs(entries []*entry) bool {
	numbers := make([]int64, 0, 2*rowsAtOnce)
	for _, e := range entries {
		numbers = append(numbers, e.id, e.at)
	}
	return l.putRows("INSERT OR IGNORE INTO response_ids VALUES", 2, numbers) == len(entries)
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

func (l *Ledger) insert(entries []*entry) {
	const columns = 5 + len(figures{})
	numbers := make([]int64, 0, columns*rowsAtOnce)
	for _, e := range entries {
		var copied int64
		if e.copied {
			copied = 1
		}
		numbers = append(append(numbers, e.at, e.id, e.account, e.kind, copied), e.figures[:]...)
	}
	// With FAIL, SQLite keeps no journal for the statement. An error undoes the whole transaction.
	l.putRows("INSERT OR FAIL INTO responses VALUES", columns, numbers)
}
