package gemini

import (
	"cmp"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/gemini/family"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/usage"
)

// transcript is the fold of a session's or a subagent's file.
//
// It takes the lines as they were written, and skips the edits ($patch and
// $rewindTo): those take a denial out of the history, but not off the bill.
type transcript struct {
	family.Chat
	ID         string
	IsSubagent bool
	// Headerless means that it has no header. A Gemini that starts deletes the files that have no prompt
	// yet, those of live processes too, and these then append to a new one.
	Headerless bool
	Billed     usage.Seen
	Current    string    // the id of the newest reply, which is written again as its calls go on
	TurnAt     time.Time // when the turn began that a reply seems to have ended
	Spawns     []spawn
	// FailedBefore is how many calls in a row had failed before the newest reply.
	FailedBefore int

	Resumed     bool // it has been opened again
	JustResumed bool // and that is the last that happened to it

	// ShownBy is a process whose screen has shown it.
	ShownBy proc.ID
	// ClearedFrom is the first session of the process whose /clear made this one. It is nil until it was looked up.
	ClearedFrom *string
}

// spawn is a call that started a subagent.
type spawn struct {
	Call, Agent, Name, Task string
}

// Add implements agent.Fold.
func (t *transcript) Add(line []byte) error { return walk(skim.New(line), t) }

func (t *transcript) header(name []byte, c *skim.Cursor) {
	switch string(name) {
	case "sessionId":
		again := t.ID != ""
		t.ID, t.Resumed, t.JustResumed = c.Text(), again, again
	case "startTime":
		if t.StartedAt.IsZero() {
			t.Touch(c.Time())
		}
	case "kind":
		t.IsSubagent = string(c.Word()) == "subagent"
	case "summary": // a later process writes this
		t.Title, t.JustResumed = text.Line(c.Text(), agent.MaxLine), false
	}
}

func (t *transcript) message(r *record) error {
	if reply, ok := r.reply(); ok && t.Billed.Add(r.id) {
		t.Model, t.Context = cmp.Or(reply.Model, t.Model), skim.New(r.tokens).Find("input").Count()
		t.Spent.Add(&reply)
	}
	if string(r.id) != t.Current && r.at.Before(t.PhaseAt) { // an old one, written again
		return nil
	}
	if t.JustResumed = false; r.at.After(t.LastAt) {
		t.Touch(r.at)
	}
	switch string(r.kind) {
	case "user":
		if said := textOf(r.content); isTyped(said) {
			t.Begin()
			t.Prompted(said)
		}
	case "gemini":
		t.reply(r)
	case "error":
		if t.Active() || t.Phase == agent.Done && t.PhaseAt.Equal(t.LastAt) {
			t.Fail(skim.Text(textOf(r.content)))
		}
	case "info", "warning":
		if t.Active() && r.isCancel() {
			t.End(agent.Interrupted)
		}
	default:
		return agent.UnknownRecordError(r.kind)
	}
	return nil
}

func (t *transcript) reply(r *record) {
	if r.isMadeUp() {
		if t.Active() && t.PhaseAt.Equal(r.at) {
			t.End(agent.Done)
		}
		return
	}
	said, again := textOf(r.content), string(r.id) == t.Current
	if !again {
		t.Current = string(r.id)
		t.Continue()
		t.Calls = nil
		t.Replied(said)
		t.FailedBefore = t.Failures.Tools
	} else if t.Active() {
		t.Failures.Tools = t.FailedBefore // its calls are all counted again
	}
	called := false
	calls := skim.New(r.calls)
	for range calls.Elements() {
		if !called && t.Phase == agent.Done { // its text was written before its calls
			t.Phase, t.PhaseAt = agent.Open, t.TurnAt
		}
		called = true
		t.call(calls)
	}
	if !called && !again && len(said) > len(`""`) {
		t.TurnAt = t.PhaseAt
		t.End(agent.Done)
	}
}

func (t *transcript) call(c *skim.Cursor) {
	var (
		id, tool, status, args, result []byte
		subagent                       string
		at                             time.Time
	)
	for name := range c.Members() {
		switch string(name) {
		case "id":
			id = c.Word()
		case "name":
			tool = c.Word()
		case "status":
			status = c.Word()
		case "args":
			args = c.Raw()
		case "result":
			result = c.Raw()
		case "agentId":
			subagent = c.Text()
		case "timestamp":
			at = c.Time()
		}
	}
	if at.After(t.LastAt) {
		t.Touch(at)
	}
	if string(tool) == "invoke_agent" {
		t.spawned(string(id), subagent, skim.New(args))
	}
	if t.Active() && !slices.ContainsFunc(t.Calls, func(open agent.Call) bool { return open.ID == string(id) }) {
		t.Called(id, tool, args)
	}
	if !isOver(string(status)) {
		return
	}
	if t.Returned(id); t.Active() {
		t.CallEnded(family.Result(string(status), skim.New(result), true).Status)
	}
	if string(tool) == completeTool && string(status) == "success" {
		t.End(agent.Done)
	}
}

func (t *transcript) spawned(call, subagent string, args *skim.Cursor) {
	at := slices.IndexFunc(t.Spawns, func(s spawn) bool { return s.Call == call })
	if at < 0 {
		at, t.Spawns = len(t.Spawns), append(t.Spawns, spawn{
			Call: call, Name: text.Line(args.Find("agent_name").Text(), agent.MaxLine), Task: text.Line(args.Find("prompt").Text(), agent.MaxLine),
		})
	}
	t.Spawns[at].Agent = cmp.Or(subagent, t.Spawns[at].Agent)
}

// textOf returns a message's text as a JSON string: all of its content, or the first part that is no thought.
func textOf(content []byte) []byte {
	parts := skim.New(content)
	if parts.Peek() == '"' {
		return content
	}
	for range parts.Elements() {
		if parts.Find("functionResponse").Err() == nil {
			return nil
		}
		if said := parts.Find("text"); said.Peek() == '"' && !parts.Find("thought").Bool() {
			return said.Raw()
		}
	}
	return nil
}

// Settle implements agent.Fold.
func (t *transcript) Settle() {
	t.Conversation.Settle(family.Describe)
	t.Billed.Rest()
}
