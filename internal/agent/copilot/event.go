package copilot

import (
	"cmp"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/usage"
)

// event is a line of events.jsonl.
type event struct {
	kind, id, agent []byte
	data            *skim.Cursor
	at              time.Time
}

// parse reports false for a line that is damaged, or of no use.
func (ev *event) parse(line []byte) (bool, error) {
	c := skim.New(line)
	for name := range c.Members() {
		switch string(name) {
		case "type":
			if ev.kind = c.Word(); string(ev.kind) == "system.message" { // the longest
				return false, nil
			}
		case "data":
			ev.data = skim.New(c.Raw())
		case "id":
			ev.id = c.Word()
		case "agentId":
			ev.agent = c.Word()
		case "timestamp":
			ev.at = c.Time()
		}
	}
	if c.Err() != nil || ev.data == nil {
		return false, cmp.Or(c.Err(), skim.ErrSyntax)
	}
	return true, nil
}

func (ev *event) field(path ...string) string { return ev.data.Find(path...).Text() }

// isTyped reports whether a user.message is the user's own.
func (ev *event) isTyped() bool { return ev.field("source") == "" || ev.field("source") == "user" }

// isFinal reports whether an assistant.message calls no tool.
func (ev *event) isFinal() bool {
	for range ev.data.Find("toolRequests").Elements() {
		return false
	}
	return true
}

// reply reads a session.usage_record, whose input includes the cache.
func (ev *event) reply() usage.Reply {
	u := ev.data.Find("usage")
	reply := usage.Reply{
		Model: u.Find("model").Text(), At: ev.at,
		CacheRead: u.Find("cacheReadTokens").Count(), CacheWrite: u.Find("cacheWriteTokens").Count(), Output: u.Find("outputTokens").Count(),
	}
	if reply.Input = max(u.Find("inputTokens").Count()-reply.CacheRead-reply.CacheWrite, 0); strings.HasPrefix(reply.Model, "claude-") {
		reply.Model = strings.ReplaceAll(reply.Model, ".", "-") // as its maker spells it
	}
	return reply
}
