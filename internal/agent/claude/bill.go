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

	lineage

	source source
}

// lineage tells copies apart. A fork begins with a copy of its origin's replies, which are not its own.
type lineage struct {
	Origin     string // the session that the last such reply names
	FromOrigin bool   // that session's transcript has the reply too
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
	model := ""
	if len(b.Recent) > 0 {
		model = b.Recent[len(b.Recent)-1].Reply.Model
	}
	reply, ok := r.reply(model)
	if !ok || b.isCopy(r, b.source, len(b.Recent) > 0) {
		return current
	}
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

// reply returns what a record was billed, if a model wrote it. lastModel spares an allocation.
func (r *record) reply(lastModel string) (usage.Reply, bool) {
	if !r.billed || string(r.model) == "<synthetic>" {
		return usage.Reply{}, false
	}
	reply := r.usage
	reply.At, reply.Model = r.at, lastModel
	skim.Set(&reply.Model, r.model)
	return reply, true
}

// isCopy reports whether another session made a reply. begun means that this one has made some.
func (l *lineage) isCopy(r *record, in source, begun bool) bool {
	other := func(id []byte) bool { return len(id) > 0 && string(id) != in.id }
	switch {
	case in.parent != nil && other(r.sessionID): // /branch and a move to the background share subagents' files
		return true
	case begun:
		return false
	case in.parent != nil:
		return in.parent.Seen.Has(r.messageID)
	case r.copied, other(r.sessionID):
		return true
	case !other(r.processSession) || len(r.messageID) == 0 || !agent.LooksLikeID(string(r.processSession)):
		return false
	}
	// After /clear, new replies name the old session too. Only its file can tell.
	if l.Origin != string(r.processSession) {
		l.Origin = string(r.processSession)
		l.FromOrigin = mentions(filepath.Join(in.folder, l.Origin+".jsonl"), r.messageID)
	}
	return l.FromOrigin
}

func mentions(path string, id []byte) (found bool) {
	quoted := []byte(`"` + string(id) + `"`)
	const stride = 256 << 10 // a fork's first reply is near the start
	for at := new(tail.Position); !found && !at.AtEnd(); {
		// A file that cannot be read mentions nothing, and the reply then counts here.
		if at.ReadSome(path, stride, func(line []byte) { found = found || bytes.Contains(line, quoted) }) != nil {
			break
		}
	}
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

const sideCallsName = "calls.jsonl.record"

// Add implements agent.Fold.
func (s *sideCalls) Add(line []byte) error {
	if reply, ok := s.take(line); ok {
		s.Spent.Add(&reply)
	}
	return nil
}

// take returns the reply in a line, if it has one.
func (s *sideCalls) take(line []byte) (reply usage.Reply, ok bool) {
	c := skim.New(line)
	call := c.Find("attachment")
	if sent := call.Find("sent"); sent.Err() == nil {
		s.Model = sent.Find("model").Text()
		if string(call.Find("source").Word()) == "compact" {
			s.CompactingAt = c.Find("timestamp").Time()
		}
	}
	if came := call.Find("came"); came.Err() == nil {
		reply, ok = usage.Reply{Model: s.Model, At: c.Find("timestamp").Time()}, true
		parseUsage(came.Find("usage"), &reply)
		s.CompactingAt = time.Time{}
	}
	return reply, ok
}

// Settle implements agent.Fold.
func (*sideCalls) Settle() {}

// Empty implements agent.Fold.
func (s *sideCalls) Empty() bool { return s.Model == "" }
