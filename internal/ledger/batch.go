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
