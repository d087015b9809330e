package grok

import (
	"maps"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/usage"
)

// bill is usage.json, which Grok rewrites as each turn ends. A subagent is part of the turn in or after which it finished.
type bill struct {
	Turns []struct {
		EndedAt time.Time        `json:"endedAt"`
		Models  map[string]spent `json:"modelUsage"`
	} `json:"turns"`
}

// spent is the sum of a turn's requests to one model. Input includes the cache.
type spent struct {
	Input    int64 `json:"inputTokens"`
	Read     int64 `json:"cachedReadTokens"`
	Written  int64 `json:"cacheCreationTokens"`
	Output   int64 `json:"outputTokens"`
	Requests int64 `json:"modelCalls"`
	Ticks    int64 `json:"costUsdTicks"`
}

// replies yields every response, and its number among its turn's to that model. Only a turn's sum is recorded, and a price depends
// on the size of one request, so the sum is shared out evenly.
func (b bill) replies(yield func(int64, *usage.Reply) bool) {
	const mostRequests, ticksPerDollar = 10_000, 1e10
	for _, turn := range b.Turns {
		for model, sum := range turn.Models {
			n := min(max(sum.Requests, 1), mostRequests)
			for i := range n {
				part := func(total int64) int64 { return (max(total, 0) + i) / n }
				reply := usage.Reply{
					Model: model, At: turn.EndedAt, StatedUSD: float64(part(sum.Ticks)) / ticksPerDollar,
					Input: part(sum.Input - sum.Read - sum.Written), CacheRead: part(sum.Read), CacheWrite: part(sum.Written), Output: part(sum.Output),
				}
				if !yield(i, &reply) {
					return
				}
			}
		}
	}
}

// usage leaves out what a fork has copied.
func (b bill) usage(of *summary) *board.Usage {
	var total usage.Tally
	for _, reply := range b.replies {
		if !of.copied(reply) {
			total.Add(reply)
		}
	}
	if len(b.Turns) == 0 {
		return nil
	}
	return total.Usage()
}

// model is one that was used in the last turn, or "".
func (b bill) model() (last string) {
	for _, turn := range b.Turns {
		if len(turn.Models) > 0 {
			last = slices.Min(slices.Collect(maps.Keys(turn.Models)))
		}
	}
	return last
}
