package pi

import (
	"strconv"
	"time"

	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/usage"
)

// meter finds the responses in a transcript, for the board and for the ledger.
type meter struct {
	Model    string
	ForkedAt time.Time // zero unless it begins with a copy of another's history
}

// take is given every line, and returns the response that it records.
func (m *meter) take(kind string, record *skim.Cursor) (reply usage.Reply, ok bool) {
	holder := record
	switch kind {
	case "session":
		if record.Find("parentSession").Text() != "" {
			m.ForkedAt = record.Find("timestamp").Time()
		}
		return reply, false
	case "model_change":
		m.Model = record.Find("modelId").Text()
		return reply, false
	case "usage":
		reply.Model = record.Find("model").Text()
	case "compaction", "branch_summary":
		reply.Model = m.Model
	case "message": // a tool's own requests can be to any model
		if holder = record.Find("message"); string(holder.Find("role").Word()) == "assistant" {
			skim.Set(&m.Model, holder.Find("model").Word())
			reply.Model = m.Model
		}
	default:
		return reply, false
	}
	counts := holder.Find("usage")
	if counts.Peek() != '{' {
		return reply, false
	}
	count := func(name string) int64 { return counts.Find(name).Count() }
	reply.At, reply.Input, reply.Output = record.Find("timestamp").Time(), count("input"), count("output")
	reply.CacheRead, reply.CacheWrite, reply.CacheWrite1h = count("cacheRead"), count("cacheWrite"), count("cacheWrite1h")
	reply.StatedUSD, _ = strconv.ParseFloat(string(counts.Find("cost", "total").Raw()), 64)
	return reply, true
}

func (m *meter) copied(reply *usage.Reply) bool { return reply.At.Before(m.ForkedAt) }
