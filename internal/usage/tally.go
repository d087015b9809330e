// Package usage counts tokens and prices them.
package usage

import (
	"math"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// Picodollars is how many make a dollar. Costs are summed in them, as whole numbers.
const Picodollars = 1e12

// Reply is what one model response was billed. The counts do not overlap,
// except that CacheWrite1h is part of CacheWrite.
type Reply struct {
	Model string
	At    time.Time

	Input, CacheWrite, CacheWrite1h, CacheRead, Output int64

	Fast   bool `json:",omitzero"` // Anthropic's fast mode
	USOnly bool `json:",omitzero"` // inference kept in the US, which costs a tenth more

	// StatedUSD is the agent's own figure for the cost, which counts where we have no price. 0 is none.
	StatedUSD float64 `json:",omitzero"`
}

// Prompt is the size of the request.
func (r *Reply) Prompt() int64 { return r.Input + r.CacheWrite + r.CacheRead }

// Damaged reports whether it has a figure that no reply could. One would overflow every sum that it is in.
func (r *Reply) Damaged() bool {
	const mostTokens, mostDollars = 1 << 36, 1e6
	return min(r.Input, r.CacheWrite, r.CacheWrite1h, r.CacheRead, r.Output) < 0 ||
		max(r.Input, r.CacheWrite, r.CacheRead, r.Output) > mostTokens || r.StatedUSD > mostDollars
}

// Stated is StatedUSD in picodollars.
func (r *Reply) Stated() int64 { return int64(math.Round(max(r.StatedUSD, 0) * Picodollars)) }

// cost returns picodollars, or false if the price is not known. prompt decides the tier.
func (r *Reply) cost(prompt int64) (int64, bool) {
	model := r.Model
	if r.Fast {
		model += ":fast"
	}
	rows := ratesOf(model)
	for i := len(rows) - 1; i >= 0; i-- {
		row := &rows[i]
		if prompt <= row.above || !r.At.IsZero() && r.At.Before(row.since) {
			continue
		}
		long := min(r.CacheWrite1h, r.CacheWrite)
		cost := r.Input*row.input + r.Output*row.output + r.CacheRead*row.read +
			(r.CacheWrite-long)*row.write5m + long*row.write1h
		if r.USOnly {
			cost += cost / 10
		}
		return cost, true
	}
	return r.Stated(), r.StatedUSD > 0
}

// Tally is a sum of replies. Each is priced as it is added, because its tier
// depends on its own size.
type Tally struct {
	Input, CacheWrite, CacheRead, Output int64

	Unpriced    int64 // tokens
	Picodollars int64
}

// Add counts one reply, unless it is damaged.
func (t *Tally) Add(r *Reply) {
	if !r.Damaged() {
		t.AddAlike(r, r.Prompt())
	}
}

// AddAlike counts the sum of some replies that have one price: that of a prompt of this size.
func (t *Tally) AddAlike(r *Reply, prompt int64) {
	one := Tally{Input: r.Input, CacheWrite: r.CacheWrite, CacheRead: r.CacheRead, Output: r.Output}
	var priced bool
	if one.Picodollars, priced = r.cost(prompt); !priced {
		one.Unpriced = one.Total()
	}
	t.Merge(one)
}

// Merge adds another tally.
func (t *Tally) Merge(other Tally) {
	t.Input += other.Input
	t.CacheWrite += other.CacheWrite
	t.CacheRead += other.CacheRead
	t.Output += other.Output
	t.Unpriced += other.Unpriced
	t.Picodollars += other.Picodollars
}

// Total is the number of tokens.
func (t *Tally) Total() int64 { return t.Input + t.CacheWrite + t.CacheRead + t.Output }

// Usage returns the tally as the board shows it.
func (t *Tally) Usage() *board.Usage {
	u := &board.Usage{
		Input: t.Input, CacheWrite: t.CacheWrite, CacheRead: t.CacheRead, Output: t.Output, UnpricedTokens: t.Unpriced,
	}
	if t.Total() > t.Unpriced {
		u.CostUSD = new(float64(t.Picodollars) / Picodollars)
	}
	return u
}
