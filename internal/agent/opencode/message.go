package opencode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/sqlite"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/usage"
)

// bill sums up the first messages of a session. Rows are updated in place, so the
// one that is kept between reads stops before the last turn.
type bill struct {
	Messages int
	Last     string // the id of the last of them
	Tally    usage.Tally
	Context  int64
	Model    string
	Provider string
	Failed   int // requests in a row
}

// message is a prompt, or one request to the model.
type message struct {
	id                     string
	fromUser               bool
	kind, provider, finish string
	compacts               bool
	failure, why           string
	completedAt            time.Time
	reply                  usage.Reply
}

func readMessage(row sqlite.Row) message {
	m := message{id: row.Text(0)}
	m.reply.At = timeOf(row.Int(1))
	data := skim.New(row.Bytes(2))
	for name := range data.Members() {
		switch string(name) {
		case "role":
			m.fromUser = string(data.Word()) == "user"
		case "agent":
			m.kind = data.Text()
		case "modelID":
			m.reply.Model = data.Text()
		case "providerID":
			m.provider = data.Text()
		case "finish":
			m.finish = data.Text()
		case "summary":
			m.compacts = data.Bool()
		case "cost":
			m.reply.StatedUSD, _ = strconv.ParseFloat(string(data.Raw()), 64)
		case "error":
			m.failure, m.why = data.Find("name").Text(), data.Find("data", "message").Text()
		case "time":
			if at := data.Find("completed").Count(); at > 0 {
				m.completedAt = timeOf(at)
			}
		case "tokens":
			m.reply.Input, m.reply.Output = data.Find("input").Count(), data.Find("output").Count()+data.Find("reasoning").Count()
			m.reply.CacheRead, m.reply.CacheWrite = data.Find("cache", "read").Count(), data.Find("cache", "write").Count()
		}
	}
	return m
}

// copiedInto reports whether a message is older than its session, and so a fork's copy.
func (m *message) copiedInto(createdAt time.Time) bool { return m.reply.At.Before(createdAt) }

// add is where every response is counted.
func (b *bill) add(s *session, m *message) {
	b.Messages, b.Last = b.Messages+1, m.id
	if m.fromUser {
		return
	}
	b.Model, b.Provider = m.reply.Model, m.provider
	if size := m.reply.Prompt() + m.reply.Output; size > 0 {
		b.Context = size
	}
	if !m.copiedInto(s.createdAt) {
		b.Tally.Add(&m.reply)
	}
	if m.leaves(parts{}) == agent.Failed {
		b.Failed++
	} else if !m.completedAt.IsZero() {
		b.Failed = 0
	}
}

const (
	inOrder = " FROM message WHERE session_id = ? ORDER BY time_created, id LIMIT ? OFFSET ?"
	partsOf = "SELECT id, time_created, data FROM part WHERE message_id = ? ORDER BY id"
)

// messages reads those that the kept bill does not cover.
func (r *reading) messages(s *session) error {
	kept, last := r.earlier[s.id], ""
	if err := r.tx.Query("SELECT id"+inOrder, func(row sqlite.Row) { last = row.Text(0) }, s.id, 1, max(kept.Messages-1, 0)); err != nil {
		return err
	}
	if last != kept.Last { // /undo has deleted some
		kept = bill{}
	}
	var turn []message // from the last prompt that was taken up
	err := r.tx.Query("SELECT id, time_created, data"+inOrder, func(row sqlite.Row) {
		m := readMessage(row)
		if prompt := len(turn) - 1; !m.fromUser && prompt > 0 && turn[prompt].fromUser {
			for i := range prompt {
				kept.add(s, &turn[i])
			}
			turn = turn[prompt:]
		}
		turn = append(turn, m)
	}, s.id, -1, kept.Messages)
	r.bills[s.id], s.bill = kept, kept
	for i := range turn {
		s.bill.add(s, &turn[i])
	}
	if s.Touch(s.createdAt); err != nil || len(turn) == 0 {
		return err
	}
	if s.untitled() {
		err = r.tx.Query("SELECT data FROM part WHERE message_id = (SELECT id"+inOrder+") ORDER BY id", func(row sqlite.Row) {
			if part := skim.New(row.Bytes(0)); s.FirstPrompt == "" && isText(part) {
				s.FirstPrompt = text.Line(part.Find("text").Text(), agent.MaxLine)
			}
		}, s.id, 1, 0)
	}
	return cmp.Or(err, r.follow(s, turn))
}

// follow works out where the last turn stands.
func (r *reading) follow(s *session, turn []message) (err error) {
	defer s.Settle(describe)
	s.Touch(turn[0].reply.At)
	s.Begin()
	// Tools' results are large, so only the prompts and the last two requests are opened.
	requests := slices.DeleteFunc(slices.Clone(turn), func(m message) bool { return m.fromUser })
	for i := range turn {
		m := &turn[i]
		if !m.fromUser && len(requests) > 2 && m.id != requests[len(requests)-1].id && m.id != requests[len(requests)-2].id {
			continue
		}
		s.Touch(cmp.Or(m.completedAt, m.reply.At))
		var seen parts
		if err := r.tx.Query(partsOf, func(row sqlite.Row) { seen.add(s, m, row) }, m.id); err != nil {
			return err
		}
		s.kind = m.kind
		s.step(m, seen)
	}
	if s.Failures.Requests = s.bill.Failed; s.Failures.Tools > 0 {
		s.Failures.Tools, err = r.failedCalls(requests)
	}
	return err
}

// parts is what the parts of one message have said of the turn.
type parts struct{ called, refused bool }

func isText(part *skim.Cursor) bool {
	return string(part.Find("type").Word()) == "text" && !part.Find("synthetic").Bool()
}

func (seen *parts) add(s *session, m *message, row sqlite.Row) {
	part := skim.New(row.Bytes(2))
	switch {
	case m.fromUser && isText(part):
		s.Prompted(part.Find("text").Raw())
	case isText(part) && !m.compacts:
		s.Replied(part.Find("text").Raw())
	case string(part.Find("type").Word()) == "tool":
		state, id, over := part.Find("state"), []byte(row.Text(0)), s.LastAt
		if !seen.call(state) {
			return
		}
		s.Touch(timeOf(row.Int(1)))
		s.Called(id, part.Find("tool").Word(), state.Find("input").Raw())
		s.Calls[len(s.Calls)-1].Started = state.Find("metadata").Peek() == '{'
		if status := statusOf(state); status != board.CallRunning {
			s.Returned(id)
			s.CallEnded(status)
		}
		if over.After(s.LastAt) {
			s.Touch(over)
		}
	}
}

// call notes a tool part, and reports false while its input is still being written.
func (seen *parts) call(state *skim.Cursor) bool {
	// A refusal that comes with the user's words lets the turn go on.
	why := state.Find("error").Text()
	seen.called, seen.refused = true, seen.refused || strings.HasPrefix(why, "The user dismissed") ||
		strings.HasPrefix(why, "The user rejected") && !strings.Contains(why, "feedback")
	return string(state.Find("status").Word()) != "pending"
}

// leaves returns where the turn stands after a message.
func (m *message) leaves(seen parts) agent.Phase {
	switch over := !m.completedAt.IsZero(); {
	case m.fromUser:
		return agent.Open
	case m.failure == "MessageAbortedError", over && seen.refused:
		return agent.Interrupted
	case m.failure != "":
		return agent.Failed
	case !over && m.compacts:
		return agent.Compacting
	case !over, m.finish == "tool-calls", m.finish == "unknown", m.finish != "" && seen.called:
		return agent.Open
	}
	return agent.Done
}

// step moves the turn on by one message.
func (s *session) step(m *message, seen parts) {
	if !m.fromUser {
		s.stepOver = !m.completedAt.IsZero()
	}
	switch phase := m.leaves(seen); phase {
	case agent.Open:
		s.Continue() // a prompt that is queued leaves the open calls as they are
	case agent.Failed:
		s.Fail(cmp.Or(m.why, m.failure))
	case agent.Compacting:
		s.Phase = phase
	default:
		s.End(phase)
	}
}
