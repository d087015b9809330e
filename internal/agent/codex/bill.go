package codex

import (
	"cmp"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/usage"
)

// bill is what a thread has spent, without what its parent had before a fork.
type bill struct {
	Spent usage.Tally
	Seen  usage.Seen
	// Itemised means that each response has a record of its own. Before those,
	// there are only running totals, whose increases are counted.
	Itemised bool
	Running  counts
	// Repeats is how many counts in a row have not changed.
	Repeats int

	report func(agent.Response) // if set, it takes each response in place of Spent and Seen
}

// counts are Codex's: Input includes Cached and Written.
type counts struct {
	Input, Cached, Written, Output, Total int64
}

func parseCounts(c *skim.Cursor) (n counts) {
	for name := range c.Members() {
		switch string(name) {
		case "input_tokens":
			n.Input = c.Count()
		case "cached_input_tokens":
			n.Cached = c.Count()
		case "cache_write_input_tokens":
			n.Written = c.Count()
		case "output_tokens":
			n.Output = c.Count()
		case "total_tokens":
			n.Total = c.Count()
		}
	}
	return n
}

// add takes a response, whose id may be empty. One that is not the thread's own is a copy.
func (b *bill) add(id []byte, own bool, model string, at time.Time, n counts) {
	reply := usage.Reply{
		Model: model, At: at,
		Input: max(n.Input-n.Cached-n.Written, 0), CacheRead: n.Cached, CacheWrite: n.Written, Output: n.Output,
	}
	if b.report != nil {
		b.report(agent.Response{Reply: reply, ID: id, Copied: !own})
	} else if own && (len(id) == 0 || b.Seen.Add(id)) {
		b.Spent.Add(&reply)
	}
}

// addUsage takes a token_usage_record.
func (ro *rollout) addUsage(at time.Time, record *skim.Cursor) error {
	var (
		thread, response []byte
		n                counts
		model            = ro.Model
	)
	for name := range record.Members() {
		switch string(name) {
		case "thread_id":
			thread = record.Word()
		case "response_id":
			response = record.Word()
		case "model":
			skim.Set(&model, record.Word())
		case "usage":
			n = parseCounts(record)
		}
	}
	if record.Err() != nil {
		return record.Err()
	}
	ro.Itemised, ro.Repeats = true, 0
	if own := ro.ID == "" || string(thread) == ro.ID; own || len(response) > 0 { // a copy has a new time, so only its id can match it
		ro.add(response, own, model, at, n)
	}
	return nil
}

// addReview counts a request of the guardian that reviews this thread's approvals.
func (ro *rollout) addReview(at time.Time, event *skim.Cursor) {
	guardian := event.Find("guardian")
	if guardian.Peek() == '{' && !ro.Copying {
		model := cmp.Or(guardian.Find("model").Text(), ro.Model)
		ro.add(event.Find("response_id").Word(), true, model, at, parseCounts(event.Find("token_usage")))
	}
}

// addCount takes a token_count's info, which may be null.
func (ro *rollout) addCount(at time.Time, info *skim.Cursor) error {
	running, last := ro.Running, counts{}
	for name := range info.Members() {
		switch string(name) {
		case "total_token_usage":
			running = parseCounts(info)
		case "last_token_usage":
			last = parseCounts(info)
			ro.Used = last.Total
		case "model_context_window":
			ro.Window = cmp.Or(info.Count(), ro.Window)
		}
	}
	if running == ro.Running {
		// Each failed attempt at a request repeats the count. So does a compaction
		// between two calls, but only once.
		if ro.Repeats++; ro.Phase == agent.Open && len(ro.Calls) == 0 && (ro.Repeats > 1 || ro.Attributed && ro.Command.ID == "") {
			ro.Retry()
		} else if ro.Phase == agent.Retrying {
			ro.Retry()
		}
		return nil
	}
	before := ro.Running
	ro.Running, ro.Repeats = running, 0
	switch {
	case ro.Itemised, ro.Copying:
	case running.Input < before.Input: // early versions start again from zero on resume
		ro.add(nil, true, ro.Model, at, last)
	default:
		ro.add(nil, true, ro.Model, at, counts{
			Input: running.Input - before.Input, Cached: max(running.Cached-before.Cached, 0),
			Written: max(running.Written-before.Written, 0), Output: max(running.Output-before.Output, 0),
		})
	}
	return nil
}
