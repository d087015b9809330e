package grok

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/text"
)

// updates is the fold of updates.jsonl, the conversation.
type updates struct {
	agent.Conversation
	Spawns []spawn
	Used   int64     // of the context
	TaskAt time.Time // when the newest background task that still runs began
}

type spawn struct {
	ID, Name, Task, Model string
	At, EndedAt           time.Time
	Outcome               board.Outcome
}

// parseUpdate takes a line apart. used is the size of the context, or 0.
func parseUpdate(line []byte) (update *skim.Cursor, at time.Time, used int64, err error) {
	params := skim.New(line).Find("params")
	for name := range params.Members() {
		switch string(name) {
		case "update":
			update = skim.New(params.Raw())
		case "_meta":
			used = params.Find("totalTokens").Count()
			if ms := params.Find("agentTimestampMs").Count(); ms > 0 {
				at = time.UnixMilli(ms).UTC()
			}
		}
	}
	if params.Err() != nil || update == nil {
		err = skim.ErrSyntax
	}
	return update, at, used, err
}

// typed returns a user's message as a JSON string, or nil if Grok wrote it.
func typed(update *skim.Cursor) []byte {
	said := update.Find("content", "text").Raw()
	if bytes.HasPrefix(said, []byte(`"<system-reminder>`)) || update.Find("_meta", "hideFromScrollback").Bool() {
		return nil
	}
	return said
}

// Add implements agent.Fold.
func (u *updates) Add(line []byte) error {
	update, at, used, err := parseUpdate(line)
	if err != nil {
		return err
	}
	u.Used = cmp.Or(used, u.Used)
	field := func(name string) string { return update.Find(name).Text() }
	switch string(update.Find("sessionUpdate").Word()) {
	case "user_message_chunk":
		u.Touch(at)
		u.Continue()
		if said := typed(update); len(said) > 0 {
			u.Prompted(said)
		}
	case "agent_message_chunk":
		u.Touch(at)
		u.Continue()
		u.Replied(update.Find("content", "text").Raw())
	case "tool_call":
		u.Touch(at)
		u.Continue()
		u.Called(update.Find("toolCallId").Word(), []byte(field("title")), update.Find("rawInput").Raw())
	case "tool_call_update":
		if status := statusOf(update); status != "" {
			u.Touch(at)
			u.Returned(update.Find("toolCallId").Word())
			u.CallEnded(status)
		}
	case "retry_state":
		if field("type") == "retrying" {
			u.Retry()
		}
	case "turn_completed":
		u.Touch(at)
		if update.Find("usage", "modelCalls").Count() == 1 { // any other count is one response behind
			u.Used = update.Find("usage", "totalTokens").Count()
		}
		if how := phaseAfter(field("stop_reason")); how == agent.Failed {
			u.Fail(field("agent_result"))
		} else {
			u.End(how)
		}
	case "plan":
		u.Todo = agent.Progress(update.Find("entries"))
	case "background_tasks":
		u.addTasks(update.Find("tasks"))
	case "subagent_spawned":
		if id := field("child_session_id"); agent.LooksLikeID(id) {
			name := func(key string) string { return text.Line(field(key), agent.MaxLine) }
			u.Spawns = append(slices.DeleteFunc(u.Spawns, func(s spawn) bool { return s.ID == id }),
				spawn{ID: id, Name: name("subagent_type"), Task: name("description"), Model: name("model"), At: at})
		}
	case "subagent_finished":
		if i := slices.IndexFunc(u.Spawns, func(s spawn) bool { return s.ID == field("child_session_id") }); i >= 0 {
			u.Spawns[i].Outcome, u.Spawns[i].EndedAt = outcomeOf(field("status")), at
		}
	}
	return nil
}

func (u *updates) addTasks(tasks *skim.Cursor) {
	u.TaskAt = time.Time{}
	for range tasks.Elements() {
		if began := tasks.Find("started_at").Time(); tasks.Find("status").Text() == "running" && began.After(u.TaskAt) {
			u.TaskAt = began
		}
	}
}

func outcomeOf(status string) board.Outcome {
	switch status {
	case "completed":
		return board.Completed
	case "cancelled":
		return board.Stopped
	}
	return board.Failed
}

// Settle implements agent.Fold.
func (u *updates) Settle() { u.Conversation.Settle(describe) }

// The names under which calls are shown.
const (
	shellLabel = "Shell"
	editLabel  = "Edit"
)

// describe puts a tool call as "Tool: its subject", with what a dialog would show beside it.
func describe(tool string, input []byte) agent.Description {
	c := skim.New(input)
	field := func(name string) string { return c.Find(name).Text() }
	switch tool {
	case "ask_user_question":
		return agent.Questions(c)
	case "exit_plan_mode":
		return agent.Description{Text: "Plan", Asks: board.Plan}
	case "run_terminal_command", "monitor":
		return agent.Description{Text: shellLabel + ": " + field("command"), Detail: field("description")}
	case "search_replace", "write":
		return agent.Description{
			Text:   editLabel + ": " + field("file_path"),
			Detail: agent.Marked("- ", field("old_string")) + agent.Marked("+ ", field("new_string")+field("content")),
		}
	case "spawn_subagent":
		return agent.Description{Text: "Subagent: " + field("description"), Detail: field("prompt")}
	}
	subject := cmp.Or(field("tool_name"), field("target_file"), field("target_directory"), field("pattern"), field("url"), field("query"))
	return agent.Description{Text: strings.TrimSuffix(tool+": "+subject, ": "), Detail: string(input)}
}
