package copilot

import (
	"cmp"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/usage"
)

const knownFormat = 1

// events is the fold of events.jsonl, which has the subagents' events too.
type events struct {
	agent.Conversation
	Format         int64
	Version, Model string
	Born, HeardAt  time.Time // what is older than Born was copied by a fork
	Final          bool      // the last reply called no tool
	Aborted        bool      // and nothing has been said since
	Closed         bool
	AllowsAll      *bool // nil unless it was told of in this run

	Requests  []request // for permission, and not answered
	Subagents []subagent

	Spent        usage.Tally
	Seen         usage.Seen
	Used, Window int64
}

type subagent struct {
	ID, Name, Task, Model string
	Parent                string   // empty if the session started it
	Spawns                []string // its calls that start subagents
	StartedAt, LastAt     time.Time
	Outcome               board.Outcome
	Spent                 usage.Tally
}

// Add implements agent.Fold.
func (e *events) Add(line []byte) error {
	var ev event
	if ok, err := ev.parse(line); !ok {
		return err
	}
	e.HeardAt = ev.at
	if e.addAnyones(&ev); len(ev.agent) == 0 {
		e.addSessions(&ev)
		e.addTurns(&ev)
	}
	return nil
}

// addAnyones takes the events that count whether they are a subagent's or not.
func (e *events) addAnyones(ev *event) {
	sub := &subagent{}
	if at := slices.IndexFunc(e.Subagents, func(s subagent) bool { return s.ID == string(ev.agent) }); at >= 0 {
		sub = &e.Subagents[at]
		sub.LastAt = ev.at
	}
	switch string(ev.kind) {
	case "session.usage_record":
		e.bill(ev, sub)
	case "permission.requested":
		if !ev.data.Find("resolvedByHook").Bool() {
			e.Requests = append(e.Requests, requestOf(ev))
		}
	case "permission.completed":
		e.Requests = slices.DeleteFunc(e.Requests, func(r request) bool { return r.ID == ev.field("requestId") })
	case "subagent.started":
		if sub.Outcome = ""; sub.ID == "" && len(ev.agent) > 0 {
			e.startSubagent(ev)
		}
	case "tool.execution_start":
		if sub.ID != "" && ev.field("toolName") == "task" {
			sub.Spawns = append(sub.Spawns, ev.field("toolCallId"))
		}
	case "subagent.completed":
		e.endSubagent(sub, board.Completed)
	case "subagent.failed":
		e.endSubagent(sub, board.Failed)
	case "abort":
		e.endSubagent(sub, board.Stopped)
	}
}

func (e *events) startSubagent(ev *event) {
	name := func(key string) string { return text.Line(ev.field(key), agent.MaxLine) }
	sub := subagent{ID: string(ev.agent), Name: name("agentName"), Task: name("agentDescription"), Model: name("model"), StartedAt: ev.at, LastAt: ev.at}
	if at := slices.IndexFunc(e.Subagents, func(s subagent) bool { return slices.Contains(s.Spawns, ev.field("toolCallId")) }); at >= 0 {
		sub.Parent = e.Subagents[at].ID
	}
	e.Subagents = append(e.Subagents, sub)
}

func (e *events) endSubagent(sub *subagent, how board.Outcome) {
	if sub.ID != "" {
		sub.Outcome = cmp.Or(sub.Outcome, how)
		e.Requests = slices.DeleteFunc(e.Requests, func(r request) bool { return r.Agent == sub.ID })
	}
}

// bill counts one response.
func (e *events) bill(ev *event, sub *subagent) {
	if len(ev.id) > 0 && !e.Seen.Add(ev.id) {
		return
	}
	reply := ev.reply()
	if !ev.at.Before(e.Born) {
		e.Spent.Add(&reply)
		sub.Spent.Add(&reply)
	}
	if len(ev.agent) == 0 {
		e.Used, e.Window = reply.Prompt(), ev.data.Find("usage", "maxPromptTokens").Count()
	}
}

func (e *events) addSessions(ev *event) {
	switch string(ev.kind) {
	case "session.start":
		e.Born = ev.at
		e.Format, e.Version, e.Model = ev.data.Find("version").Count(), ev.field("copilotVersion"), ev.field("selectedModel")
	case "session.resume":
		if e.Phase == agent.Failed { // that was another run's
			e.End(agent.Interrupted)
		}
		e.stop()
		e.Model, e.Closed, e.AllowsAll = cmp.Or(ev.field("selectedModel"), e.Model), false, nil
	case "session.shutdown":
		e.stop()
		e.Closed = true
	case "session.model_change":
		e.Model = cmp.Or(ev.field("newModel"), e.Model)
	case "session.permissions_changed":
		e.AllowsAll = new(ev.data.Find("allowAllPermissions").Bool())
	case "permission.requested":
		if ev.field("permissionMode") == "manual" && e.AllowsAll == nil && ev.field("promptRequest", "kind") == "commands" {
			e.AllowsAll = new(false)
		}
	}
}

// stop ends whatever is under way.
func (e *events) stop() {
	if e.Requests = nil; e.Active() {
		e.End(agent.Interrupted)
	}
	for i := range e.Subagents {
		e.endSubagent(&e.Subagents[i], board.Stopped)
	}
}

// addTurns follows the user's turns. What Copilot calls a turn is one request with its tools.
func (e *events) addTurns(ev *event) {
	switch string(ev.kind) {
	case "user.message":
		e.Touch(ev.at)
		e.Aborted = false
		if e.Continue(); ev.isTyped() {
			e.Prompted(ev.data.Find("content").Raw())
		}
	case "assistant.turn_start":
		e.Touch(ev.at)
		e.Continue()
		e.Final = false
	case "assistant.message":
		e.Touch(ev.at)
		e.Replied(ev.data.Find("content").Raw())
		e.Model, e.Final, e.Aborted = cmp.Or(ev.field("model"), e.Model), ev.isFinal(), false
	case "assistant.turn_end":
		if e.Touch(ev.at); e.Final && e.Active() {
			e.End(agent.Done)
		} else if e.Aborted && e.Active() { // an abort between two requests lets the second begin, and end empty
			e.End(agent.Interrupted)
		}
	case "tool.execution_start":
		e.Touch(ev.at)
		e.Continue()
		e.Called(ev.data.Find("toolCallId").Word(), ev.data.Find("toolName").Word(), ev.data.Find("arguments").Raw())
	case "tool.execution_complete":
		e.Touch(ev.at)
		e.Returned(ev.data.Find("toolCallId").Word())
		e.CallEnded(ev.status())
	case "abort":
		e.Touch(ev.at)
		e.stop()
		e.Aborted = true
	case "session.error":
		e.Touch(ev.at)
		e.Fail(ev.field("message"))
	}
}

// Settle implements agent.Fold.
func (e *events) Settle() {
	e.Conversation.Settle(describe)
	e.Seen.Rest()
}
