package grok

import (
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

// replies yields every response. Only a turn's sum is recorded, and a price depends
// on the size of one request, so the sum is shared out evenly.
func (b bill) replies(yield func(*usage.Reply) bool) {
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
				if !yield(&reply) {
					return
				}
			}
		}
	}
}

func (b bill) usage() *board.Usage {
	if len(b.Turns) == 0 {
		return nil
	}
	var total usage.Tally
	for reply := range b.replies {
		total.Add(reply)
	}
	return total.Usage()
}
