package codex

import (
	"bytes"
	"cmp"
	"math"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/text"
)

// rollout is the fold of a thread's JSONL file, in any of its formats.
type rollout struct {
	agent.Conversation
	bill

	ID, Parent, Origin   string
	Cwd, Branch, Version string
	Model, Name          string
	Provider             string
	Approvals, Sandbox   string
	Nickname, AgentPath  string
	Internal             bool
	Spawns               []spawn
	TurnAt               time.Time // when the last turn began

	Used, Window int64 // context, in tokens
	Limits       allowances
	// AsksUser means that approvals go to the user, not to a reviewer or to nobody.
	AsksUser bool
	// AsyncQuestion is one that the user may answer while the turn goes on.
	AsyncQuestion string
	// Inherited means that its last turn was copied from a parent.
	Inherited bool

	// SkipBelow is the first ordinal that is a subagent's own.
	SkipBelow int64
	// Copying means that these lines are an old-style fork's copy of its parent's file.
	Copying bool
	// Bounded and Attributed mean that this version marks turns, and says who began them.
	Bounded, Attributed bool
	// Bare means that it is in a format that has no token counts.
	Bare bool
	// Command is the last call that started something; others only wait for it.
	Command agent.Call
	Ran     int // commands that have ended
	// PlanCall is the open call that set Todo, and OldPlan what Todo is again if it fails.
	PlanCall string
	OldPlan  *board.Todo
}

// spawn is a subagent that a thread started.
type spawn struct {
	ID, Task string
}

// Empty implements agent.Fold.
func (ro *rollout) Empty() bool { return ro.Spent.Total() == 0 }

// Settle implements agent.Fold.
func (ro *rollout) Settle() {
	ro.Conversation.Settle(describe)
	ro.Command.Settle(describe)
	ro.Seen.Rest()
	ro.Limits.settle()
}

// Add implements agent.Fold.
func (ro *rollout) Add(line []byte) error {
	var e envelope
	switch err := e.read(line, ro.SkipBelow); {
	case err != nil:
		return err
	case !e.wrapped:
		return ro.addBare(e.kind, skim.New(line))
	case e.early:
		return nil
	}
	return ro.addRecord(e.kind, e.at, &e.payload)
}

// copyTime is more than copying a parent's file takes, and less than a first reply does.
const copyTime = time.Second

func (ro *rollout) addRecord(kind []byte, at time.Time, payload *skim.Cursor) error {
	if ro.Copying && !ro.Bounded && at.Sub(ro.LastAt) > copyTime {
		ro.Copying = false
	}
	switch string(kind) {
	case "session_meta":
		ro.Touch(at)
		ro.addMeta(payload)
	case "turn_context":
		ro.addContext(payload)
	case "event_msg":
		return ro.addEvent(at, payload)
	case "response_item":
		if ro.report != nil && !ro.Copying { // the ledger needs only the times of a copy
			return nil
		}
		return ro.addItem(at, payload)
	case "token_usage_record":
		return ro.addUsage(at, payload)
	case "compacted", "world_state", "retained_context", "inter_agent_communication_metadata":
	default:
		return agent.UnknownRecordError(kind)
	}
	return nil
}

func (ro *rollout) addMeta(meta *skim.Cursor) {
	if ro.ID != "" { // only the first is this thread's
		ro.Copying = ro.Copying || ro.Phase == agent.Unstarted && string(meta.Find("id").Word()) != ro.ID
		return
	}
	whole := *meta
	for name := range meta.Members() {
		switch string(name) {
		case "id":
			ro.ID = meta.Text()
		case "timestamp":
			ro.StartedAt = meta.Time()
		case "cwd":
			ro.Cwd = meta.Text()
		case "cli_version":
			ro.Version = meta.Text()
		case "model_provider":
			ro.Provider = meta.Text()
		case "git":
			ro.Branch = meta.Find("branch").Text()
		case "parent_thread_id":
			ro.Parent = cmp.Or(meta.Text(), ro.Parent)
		case "forked_from_id":
			ro.Origin = meta.Text()
		case "source":
			subagent := meta.Find("subagent")
			ro.Parent = cmp.Or(ro.Parent, subagent.Find("thread_spawn", "parent_thread_id").Text())
			ro.Internal = ro.Internal || subagent.Err() == nil && subagent.Find("thread_spawn").Err() != nil
		case "thread_source":
			source := meta.Text()
			if ro.Internal = ro.Internal || isInternal(source); source == sideChat {
				ro.Parent, ro.Nickname = whole.Find("forked_from_id").Text(), "side chat"
			}
		case "agent_nickname":
			ro.Nickname = meta.Text()
		case "agent_path":
			ro.AgentPath = meta.Text()
		case "subagent_history_start_ordinal":
			ro.SkipBelow = meta.Count()
		case "history_base": // its running totals begin at its parent's, so they say nothing
			ro.Itemised = meta.Peek() == '{'
		}
	}
}

func (ro *rollout) addContext(context *skim.Cursor) {
	reviewer := "user"
	for name := range context.Members() {
		switch string(name) {
		case "model":
			skim.Set(&ro.Model, context.Word())
		case "cwd":
			ro.Cwd = cmp.Or(context.Text(), ro.Cwd)
		case "approval_policy":
			ro.Approvals = cmp.Or(string(context.Word()), "granular")
		case "approvals_reviewer":
			reviewer = context.Text()
		case "sandbox_policy":
			ro.Sandbox = cmp.Or(context.Find("type").Text(), context.Find("mode").Text())
		}
	}
	ro.AsksUser = ro.Approvals != "never" && reviewer == "user"
	if reviewer != "user" && ro.Approvals != "never" {
		ro.Approvals = reviewer
	}
}

// addItem takes what the model said or was told.
func (ro *rollout) addItem(at time.Time, item *skim.Cursor) error {
	kind := item.Find("type")
	switch string(kind.Word()) {
	case "function_call":
		return ro.addCall(at, item, "arguments")
	case "custom_tool_call":
		return ro.addCall(at, item, "input")
	case "local_shell_call":
		return ro.addCall(at, item, "action")
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output":
		ro.Touch(at)
		id := item.Find("call_id").Word()
		if ro.Returned(id); ro.PlanCall != "" && ro.PlanCall == string(id) {
			if outcome(item.Find("output")).Status == board.CallFailed {
				ro.Todo = ro.OldPlan
			}
			ro.PlanCall, ro.OldPlan = "", nil
		}
		ro.countOutput(item)
	}
	return kind.Err()
}

func (ro *rollout) addCall(at time.Time, item *skim.Cursor, inputName string) error {
	id, tool, input := []byte(nil), []byte("shell"), []byte(nil)
	for name := range item.Members() {
		switch string(name) {
		case "call_id":
			id = item.Word()
		case "name":
			tool = item.Word()
		case inputName:
			input = item.Raw()
		}
	}
	if item.Err() != nil {
		return item.Err()
	}
	ro.Touch(at)
	ro.Continue()
	if continues(tool, input) && ro.Command.ID != "" {
		waiting := ro.Command
		waiting.ID = string(id)
		ro.Calls = append(ro.Calls, waiting)
		return nil
	}
	ro.Called(id, tool, input)
	ro.Command = ro.Calls[len(ro.Calls)-1]
	if string(tool) == "update_plan" || string(tool) == "exec" && bytes.Contains(input, []byte("update_plan(")) {
		ro.PlanCall, ro.OldPlan, ro.Todo = string(id), ro.Todo, planIn(skim.Text(input))
	}
	return nil
}

// addBare takes a line of the first formats, which have no envelope, no turns and no token counts.
func (ro *rollout) addBare(kind []byte, item *skim.Cursor) error {
	switch string(kind) {
	case "":
		if item.Find("id").Err() == nil {
			ro.addMeta(item)
		}
	case "message":
		ro.Bare = true
		said := firstText(item.Find("content"))
		if string(item.Find("role").Word()) == "assistant" {
			ro.Replied(said)
			ro.End(agent.Done)
		} else if len(said) > 1 && said[1] != '<' { // not injected context
			ro.Begin()
			ro.Prompted(said)
		}
	default:
		return ro.addItem(time.Time{}, item)
	}
	return nil
}

// firstText returns the first text in a message's content, as JSON.
func firstText(content *skim.Cursor) []byte {
	for range content.Elements() {
		if said := content.Find("text").Raw(); said != nil {
			return said
		}
	}
	return nil
}

func (ro *rollout) addSpawn(id, task string) {
	for _, known := range ro.Spawns {
		if known.ID == id {
			return
		}
	}
	if agent.LooksLikeID(id) && !ro.Copying {
		ro.Spawns = append(ro.Spawns, spawn{ID: id, Task: text.Line(task, agent.MaxLine)})
	}
}

// context gives the percentage as Codex does, which leaves out what its own instructions take.
func (ro *rollout) context() *board.Context {
	const baseline = 12_000
	switch {
	case ro.Used == 0:
		return nil
	case ro.Window <= baseline:
		return &board.Context{Used: ro.Used}
	}
	left := math.Round(100 - 100*float64(ro.Used-baseline)/float64(ro.Window-baseline))
	return &board.Context{Used: ro.Used, Window: ro.Window, Percent: 100 - int(min(max(left, 0), 100))}
}
