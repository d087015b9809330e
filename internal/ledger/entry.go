package ledger

import (
	"encoding/binary"
	"hash/fnv"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/usage"
)

// figures are in the order of their columns.
type figures [6]int64

const (
	input = iota
	cacheWrite
	write1h
	cacheRead
	output
	stated
)

const figureColumns = "input, cache_write, write_1h, cache_read, output, stated"

func figuresAt(row *sqlite3.Stmt, first int) (f figures) {
	for i := range f {
		f[i] = row.ColumnInt64(first + i)
	}
	return f
}

func (f *figures) prompt() int64 { return f[input] + f[cacheWrite] + f[cacheRead] }
func (f *figures) total() int64  { return f.prompt() + f[output] }

// flags are stored, so their values never change.
type flags int64

const (
	fast flags = 1 << iota
	usOnly
	selfPriced // kept apart, so that a sum is either all the agent's figures or none
)

func (f flags) when(set bool) flags {
	if set {
		return f
	}
	return 0
}

// kind is what a price depends on, besides time and size.
type kind struct {
	agent, model string
	flags        flags
}

func (k *kind) reply(at int64, f *figures) usage.Reply {
	return usage.Reply{
		Model: k.model, At: time.UnixMilli(at),
		Input: f[input], CacheWrite: f[cacheWrite], CacheWrite1h: f[write1h], CacheRead: f[cacheRead], Output: f[output],
		Fast: k.flags&fast != 0, USOnly: k.flags&usOnly != 0, StatedUSD: float64(f[stated]) / usage.Picodollars,
	}
}

// entry is a response as it is stored. In a batch, account and kind are indexes into the batch's lists.
type entry struct {
	id, at        int64
	account, kind int64
	copied        bool
	figures
}

// absorb takes a later record of the same response.
func (e *entry) absorb(later *entry) {
	if e.copied && !later.copied {
		e.at, e.account, e.copied = later.at, later.account, false
	}
	if later.total() > e.total() || later.total() == e.total() && later.figures[stated] > e.figures[stated] {
		e.kind, e.figures = later.kind, later.figures
	}
}

// shortID is the length below which an id is likely a counter or a few random
// digits, as local servers and gateways make, which other sessions have too.
const shortID = 16

// identify returns the id under which a response is stored. It must never change.
func identify(agentName string, r *agent.Response) int64 {
	switch {
	case len(r.ID) == 0 && r.At.IsZero():
		return hash(agentName, []byte(r.Session), r.Input, r.CacheWrite, r.CacheRead, r.Output)
	case len(r.ID) == 0:
		return hash(agentName, nil, r.At.UnixMilli(), r.Input, r.CacheWrite, r.CacheRead, r.Output)
	case len(r.ID) < shortID:
		return hash(agentName, r.ID, r.Prompt())
	}
	return hash(agentName, r.ID)
}

// hash has 64 bits: the chance that any two of ten million ids meet is 3 in a million.
func hash(scope string, name []byte, numbers ...int64) int64 {
	var room [256]byte
	data := append(append(append(room[:0], scope...), 0), name...)
	for _, n := range numbers {
		data = binary.LittleEndian.AppendUint64(data, uint64(n))
	}
	hasher := fnv.New64a()
	_, _ = hasher.Write(data)
	return int64(hasher.Sum64())
}

const entryColumns = "at, id, account, kind, copied, " + figureColumns

func entryIn(row *sqlite3.Stmt) entry {
	return entry{
		at: row.ColumnInt64(0), id: row.ColumnInt64(1), account: row.ColumnInt64(2), kind: row.ColumnInt64(3),
		copied: row.ColumnBool(4), figures: figuresAt(row, 5),
	}
}
