package hermes

import (
	"cmp"
	"errors"
	"math"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/stored"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/sqlite"
	"github.com/flocktop/flocktop/internal/usage"
)

// familyTotals gives the running totals of a session and of its subagents.
const familyTotals = `
WITH RECURSIVE family(id) AS (SELECT ? UNION SELECT s.id FROM sessions s JOIN family ON s.parent_session_id = family.id WHERE ` + delegated + `)
SELECT id, title, model, input_tokens, cache_write_tokens, cache_read_tokens, output_tokens, estimated_cost_usd FROM sessions JOIN family USING (id)`

// lastTurn gives the first prompt, and the last with all that follows it. Tools' output is left out.
const lastTurn = `
SELECT role, timestamp, json_quote(CASE WHEN role = 'tool' THEN '' ELSE coalesce(CAST(content AS TEXT), '') END), tool_calls, tool_call_id
FROM messages WHERE session_id = ?1 AND (
	id = (SELECT min(id) FROM messages WHERE session_id = ?1 AND role = 'user') OR
	id >= (SELECT max(id) FROM messages WHERE session_id = ?1 AND role = 'user'))
ORDER BY id`

type session struct {
	agent.Conversation
	title, model string
	spent        usage.Tally
}

func (s *session) read(tx *sqlite.Tx, id string) error {
	defer s.Settle(stored.Describe)
	return errors.Join(tx.Query(lastTurn, s.addMessage, id), tx.Query(familyTotals, func(r sqlite.Row) {
		if r.Text(0) == id {
			s.title, s.model = r.Text(1), r.Text(2)
		}
		// A total cannot be priced by tier, and may span models, so Hermes's own estimate stands.
		const picodollars = 1e12
		spent := usage.Tally{Input: r.Int(3), CacheWrite: r.Int(4), CacheRead: r.Int(5), Output: r.Int(6)}
		if spent.Picodollars = int64(math.Round(r.Float(7) * picodollars)); spent.Picodollars <= 0 {
			spent.Picodollars, spent.Unpriced = 0, spent.Total()
		}
		s.spent.Merge(spent)
	}, id))
}

func (s *session) addMessage(r sqlite.Row) {
	s.Touch(unixTime(r.Float(1)))
	switch r.Text(0) {
	case "user":
		s.Begin()
		s.Prompted(r.Bytes(2))
	case "tool":
		s.Returned(r.Bytes(4))
	case "assistant":
		s.Continue()
		s.Replied(r.Bytes(2))
		calls, called := skim.New(r.Bytes(3)), false
		for range calls.Elements() {
			s.Called(calls.Find("id").Word(), calls.Find("function", "name").Word(), []byte(calls.Find("function", "arguments").Text()))
			called = true
		}
		if !called {
			s.End(agent.Done)
		}
	}
}

func (s *session) fill(o *agent.Observation) {
	s.Fill(&o.Session)
	o.Title, o.Model, o.Signals = cmp.Or(s.title, o.Title), s.model, []agent.Signal{s.Signal(database)}
	if s.spent.Total() > 0 {
		o.Usage = s.spent.Usage()
	}
}
