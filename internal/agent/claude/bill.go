package claude

import (
	"bytes"
	"path/filepath"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/tail"
	"github.com/flocktop/flocktop/internal/usage"
)

// revisable is how many of the latest replies may still get another line.
const revisable = 3

// bill counts each reply in a transcript once. A reply has a line for each of
// its blocks, and only the last one is sure to have the final count.
type bill struct {
	Settled usage.Tally
	Recent  []recentReply
	Seen    usage.Seen

	// A fork begins with a copy of its origin's replies, which are not its own.
	Origin     string // the session that the last such reply names
	FromOrigin bool   // that session's transcript has the reply too

	source source
}

// source is where a transcript lies, for telling copies from its own replies.
type source struct {
	id, folder string // of the session
	parent     *bill  // of a subagent
}

type recentReply struct {
	ID    string
	Reply usage.Reply
}

type novelty int

const (
	current novelty = iota // part of the conversation as it goes on
	again                  // a repeat of a reply from further back
)

func (b *bill) add(r *record) novelty {
	if !r.billed || string(r.model) == "<synthetic>" || b.isCopy(r) {
		return current
	}
	reply := r.usage
	reply.At = r.at
	if len(b.Recent) > 0 {
		reply.Model = b.Recent[len(b.Recent)-1].Reply.Model
	}
	skim.Set(&reply.Model, r.model)
	if len(r.messageID) > 0 {
		for i := range b.Recent {
			if b.Recent[i].ID == string(r.messageID) {
				b.Recent[i].Reply = reply
				return current
			}
		}
		if !b.Seen.Add(r.messageID) {
			return again
		}
	}
	if len(b.Recent) == revisable {
		b.Settled.Add(&b.Recent[0].Reply)
		b.Recent = slices.Delete(b.Recent, 0, 1)
	}
	b.Recent = append(b.Recent, recentReply{ID: string(r.messageID), Reply: reply})
	return current
}

func (b *bill) isCopy(r *record) bool {
	other := func(id []byte) bool { return len(id) > 0 && string(id) != b.source.id }
	switch {
	case b.source.parent != nil && other(r.sessionID): // /branch and a move to the background share subagents' files
		return true
	case len(b.Recent) > 0:
		return false
	case b.source.parent != nil:
		return b.source.parent.Seen.Has(r.messageID)
	case r.copied, other(r.sessionID):
		return true
	case !other(r.processSession) || len(r.messageID) == 0 || !agent.LooksLikeID(string(r.processSession)):
		return false
	}
	// After /clear, new replies name the old session too. Only its file can tell.
	if b.Origin != string(r.processSession) {
		b.Origin = string(r.processSession)
		b.FromOrigin = mentions(filepath.Join(b.source.folder, b.Origin+".jsonl"), r.messageID)
	}
	return b.FromOrigin
}

func mentions(path string, id []byte) (found bool) {
	quoted := []byte(`"` + string(id) + `"`)
	// A file that cannot be read mentions nothing, and the reply then counts here.
	_ = new(tail.Position).Read(path, func(line []byte) { found = found || bytes.Contains(line, quoted) })
	return found
}

func (b *bill) settle() {
	b.Seen.Rest()
	b.source = source{}
}

func (b *bill) total() usage.Tally {
	total := b.Settled
	for i := range b.Recent {
		total.Add(&b.Recent[i].Reply)
	}
	return total
}

// sideCalls is the fold of subagents/model-calls/calls.jsonl.record: requests
// that the CLI makes on its own account, which are in no transcript.
type sideCalls struct {
	Spent usage.Tally
	Model string // of the last request
	// CompactingAt is when a compaction began that has no answer yet.
	CompactingAt time.Time
}

// Add implements agent.Fold.
func (s *sideCalls) Add(line []byte) error {
	c := skim.New(line)
	call := c.Find("attachment")
	if sent := call.Find("sent"); sent.Err() == nil {
		s.Model = sent.Find("model").Text()
		if string(call.Find("source").Word()) == "compact" {
			s.CompactingAt = c.Find("timestamp").Time()
		}
	}
	if came := call.Find("came"); came.Err() == nil {
		reply := usage.Reply{Model: s.Model, At: c.Find("timestamp").Time()}
		parseUsage(came.Find("usage"), &reply)
		s.Spent.Add(&reply)
		s.CompactingAt = time.Time{}
	}
	return nil
}

// Settle implements agent.Fold.
func (*sideCalls) Settle() {}

// Empty implements agent.Fold.
func (s *sideCalls) Empty() bool { return s.Model == "" }
