package grok

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/story"
)

const todoTool = "todo_write"

// Story implements agent.Narrator.
func (*Grok) Story(_ context.Context, ref board.StoryRef) (story.Source, error) {
	return story.OpenLines(ref.Transcript, tell, nil)
}

func tell(line []byte, rec *story.Record) error {
	update, at, _, err := parseUpdate(line)
	if err != nil {
		return err
	}
	field := func(path ...string) string { return update.Find(path...).Text() }
	add := func(kind board.EntryKind, text string) { rec.Add(board.Entry{Kind: kind, At: at, Text: text}) }
	switch string(update.Find("sessionUpdate").Word()) {
	case "user_message_chunk":
		add(board.EntryPrompt, strings.TrimSpace(skim.Text(typed(update))))
	case "agent_message_chunk":
		add(board.EntryReply, field("content", "text"))
	case "tool_call":
		if field("title") != todoTool { // it may name only some items, and the plan that follows has all
			rec.Add(callEntry(update, at))
		}
	case "plan":
		call := &board.ToolCall{Tool: todoTool, Status: board.CallDone, Todo: agent.TodoItems(update.Find("entries"), "content")}
		rec.Add(board.Entry{Kind: board.EntryCall, At: at, Text: todoTool, Call: call})
	case "tool_call_update":
		if status := statusOf(update); status != "" {
			rec.Tell(board.CallResult{ID: field("toolCallId"), At: at, Told: resultOf(update, status, rec.Brief)})
		}
	case "task_backgrounded":
		rec.Tell(board.CallResult{ID: field("tool_call_id"), At: at, Told: board.ToolCall{Status: board.CallBackground, Task: field("task_id")}})
	case "task_completed":
		task := update.Find("task_snapshot")
		told := agent.Exited(agent.ExitCode(task.Find("exit_code")), task.Find("output").Text())
		if told.ExitCode == nil || task.Find("explicitly_killed").Bool() {
			told.Status = board.CallStopped
		}
		rec.Tell(board.CallResult{OfTask: task.Find("task_id").Text(), At: at, Told: told})
		add(board.EntryNotice, "A background task has ended: "+task.Find("command").Text())
	case "subagent_finished":
		id, told := field("child_session_id"), board.ToolCall{Status: board.CallDone, Output: cmp.Or(field("output"), field("error"))}
		switch outcomeOf(field("status")) {
		case board.Stopped:
			told.Status = board.CallStopped
		case board.Failed:
			told.Status = board.CallFailed
		}
		if rec.Tell(board.CallResult{OfTask: id, At: at, Told: told}); told.Output != "" {
			rec.Add(board.Entry{Kind: board.EntryMessage, At: at, From: id, Text: told.Output})
		}
	case "retry_state":
		if field("type") == "retrying" {
			add(board.EntryError, cmp.Or(field("reason"), field("message"), "API error")+" (trying again)")
		}
	case "auto_compact_completed":
		add(board.EntryCompaction, "")
	case "rewind_marker":
		add(board.EntryNotice, "The conversation was rewound")
	case "turn_completed":
		switch phaseAfter(field("stop_reason")) {
		case agent.Interrupted:
			add(board.EntryInterrupt, "")
		case agent.Failed:
			add(board.EntryError, cmp.Or(field("agent_result"), "API error"))
		default:
			rec.Add(board.Entry{Kind: board.EntryTurnEnd, At: at, Took: time.Duration(update.Find("elapsed_ms").Count()) * time.Millisecond})
		}
	}
	return nil
}

func callEntry(update *skim.Cursor, at time.Time) board.Entry {
	call, input := &board.ToolCall{ID: update.Find("toolCallId").Text(), Tool: update.Find("title").Text()}, update.Find("rawInput")
	switch call.Tool {
	case "run_terminal_command", "monitor":
		call.Command = input.Find("command").Text()
	case "search_replace", "write":
		call.Files = []board.FileChange{{Path: input.Find("file_path").Text(), Change: board.FileModified}}
	}
	return describe(call.Tool, input.Raw()).Entry(at, call)
}

// statusOf returns how a call has ended, or "" for an update that does not end it.
func statusOf(update *skim.Cursor) board.CallStatus {
	switch string(update.Find("status").Word()) {
	case "completed":
		if strings.HasPrefix(update.Find("rawOutput", "UserAnswered", "message").Text(), "User declined") {
			return board.CallDeclined
		}
		return agent.Exited(agent.ExitCode(update.Find("rawOutput", "exit_code")), "").Status
	case "failed":
		switch why := outputOf(update); {
		case strings.HasPrefix(why, "User rejected"), strings.HasPrefix(why, "User cancelled"): // No, or Ctrl+C, at its dialog
			return board.CallDeclined
		case strings.HasPrefix(why, "Tool execution cancelled"):
			return board.CallStopped
		}
		return board.CallFailed
	}
	return ""
}

func outputOf(update *skim.Cursor) (output string) {
	content := update.Find("content")
	for range content.Elements() {
		output += content.Find("content", "text").Text()
	}
	return output
}

func resultOf(update *skim.Cursor, status board.CallStatus, brief bool) board.ToolCall {
	account := update.Find("rawOutput")
	told := board.ToolCall{Status: status, ExitCode: agent.ExitCode(account.Find("exit_code"))}
	if !brief && status != board.CallDeclined {
		told.Output = outputOf(update)
	}
	switch kind := string(account.Find("type").Word()); {
	case kind == "SubagentCompleted":
		told.Subagent, told.Output = account.Find("subagent_id").Text(), account.Find("output").Text()
	case strings.HasPrefix(told.Output, "Subagent started in background"):
		id := agent.Between(told.Output, "subagent_id: ", "\n")
		return board.ToolCall{Status: board.CallBackground, Subagent: id, Task: id}
	case kind == "BackgroundTaskStarted", kind == "" && strings.HasPrefix(told.Output, "Background task "):
		return board.ToolCall{Status: board.CallBackground, Task: account.Find("task_id").Text()}
	}
	content := update.Find("content")
	for range content.Elements() {
		if string(content.Find("type").Word()) != "diff" {
			continue
		}
		before := content.Find("oldText").Text()
		file := agent.Replaced(content.Find("path").Text(), before, content.Find("newText").Text())
		if before == "" {
			file.Change = board.FileAdded
		}
		told.Files = append(told.Files, file)
	}
	return told
}
