package opencode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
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
	if !m.reply.At.Before(s.createdAt) { // else a fork has copied it
		b.Tally.Add(&m.reply)
	}
}

const inOrder = " FROM message WHERE session_id = ? ORDER BY time_created, id LIMIT ? OFFSET ?"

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
func (r *reading) follow(s *session, turn []message) error {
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
		if err := r.tx.Query("SELECT id, time_created, data FROM part WHERE message_id = ? ORDER BY id", func(row sqlite.Row) { seen.add(s, m, row) }, m.id); err != nil {
			return err
		}
		s.kind = m.kind
		s.step(m, seen)
	}
	return nil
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
		status := string(state.Find("status").Word())
		if seen.called = true; status == "pending" { // its input is still being written
			return
		}
		s.Touch(timeOf(row.Int(1)))
		s.Called(id, part.Find("tool").Word(), state.Find("input").Raw())
		s.Calls[len(s.Calls)-1].Started = state.Find("metadata").Peek() == '{'
		if status != "running" {
			s.Returned(id)
		}
		if over.After(s.LastAt) {
			s.Touch(over)
		}
		// A refusal that comes with the user's words lets the turn go on.
		why := state.Find("error").Text()
		seen.refused = seen.refused || strings.HasPrefix(why, "The user dismissed") ||
			strings.HasPrefix(why, "The user rejected") && !strings.Contains(why, "feedback")
	}
}

// step moves the turn on by one message.
func (s *session) step(m *message, seen parts) {
	if m.fromUser {
		s.Continue() // one that is queued leaves the open calls as they are
		return
	}
	s.stepOver = !m.completedAt.IsZero()
	switch {
	case m.failure == "MessageAbortedError", s.stepOver && seen.refused:
		s.End(agent.Interrupted)
	case m.failure != "":
		s.Fail(cmp.Or(m.why, m.failure))
	case !s.stepOver && m.compacts:
		s.Phase = agent.Compacting
	case !s.stepOver, m.finish == "tool-calls", m.finish == "unknown", m.finish != "" && seen.called:
		s.Continue()
	default:
		s.End(agent.Done)
	}
}
