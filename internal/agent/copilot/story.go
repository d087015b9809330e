package copilot

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/sqlite"
	"github.com/flocktop/flocktop/internal/story"
)

// Story implements agent.Narrator. A subagent's events are among its session's.
func (*Copilot) Story(_ context.Context, ref board.StoryRef) (story.Source, error) {
	own := []byte(ref.Subagent)
	return story.OpenLines(ref.Transcript, func(line []byte, rec *story.Record) error {
		if !bytes.Contains(line, own) && !bytes.Contains(line, []byte(`"subagent.started"`)) {
			return nil
		}
		var ev event
		switch ok, err := ev.parse(line); {
		case !ok:
			return err
		case bytes.Equal(ev.agent, own):
			ev.tell(rec)
		case string(ev.kind) == "subagent.started":
			rec.Tell(board.CallResult{ID: ev.field("toolCallId"), Told: board.ToolCall{Subagent: string(ev.agent)}})
		}
		return nil
	}, nil)
}

func (ev *event) tell(rec *story.Record) {
	add := func(kind board.EntryKind, text string) { rec.Add(board.Entry{Kind: kind, At: ev.at, Text: text}) }
	switch string(ev.kind) {
	case "user.message":
		if ev.isTyped() || len(ev.agent) > 0 && strings.HasPrefix(ev.field("source"), "agent-") {
			add(board.EntryPrompt, ev.field("content"))
		}
	case "assistant.message":
		if add(board.EntryReply, ev.field("content")); ev.isFinal() {
			add(board.EntryTurnEnd, "")
		}
	case "tool.execution_start":
		rec.Add(ev.callEntry())
	case "tool.execution_complete":
		rec.Tell(board.CallResult{ID: ev.field("toolCallId"), At: ev.at, Told: ev.result()})
	case "permission.completed":
		if kind := ev.field("result", "kind"); kind == "cancelled" || strings.HasPrefix(kind, "denied") {
			rec.Tell(board.CallResult{ID: ev.field("toolCallId"), At: ev.at, Told: board.ToolCall{Status: board.CallDeclined}})
		}
	case "system.notification":
		if shell := ev.field("kind", "shellId"); shell != "" {
			rec.Tell(board.CallResult{OfTask: shell, At: ev.at, Told: agent.Exited(agent.ExitCode(ev.data.Find("kind", "exitCode")), "")})
		}
		add(board.EntryNotice, strings.TrimSpace(agent.Between(ev.field("content"), "<system_notification>", "</system_notification>")))
	case "session.compaction_complete":
		add(board.EntryCompaction, "")
	case "session.resume", "session.shutdown":
		rec.Tell(board.CallResult{TurnOver: true})
	case "abort":
		add(board.EntryInterrupt, "")
	case "session.error":
		add(board.EntryError, ev.field("message"))
	case "subagent.failed":
		add(board.EntryError, ev.field("error"))
	}
}

func (ev *event) callEntry() board.Entry {
	call, input := &board.ToolCall{ID: ev.field("toolCallId"), Tool: ev.field("toolName")}, ev.data.Find("arguments")
	switch call.Tool {
	case "bash", "powershell":
		call.Command = input.Find("command").Text()
	case "read_bash", "read_powershell":
		call.Continues = input.Find("shellId").Text()
	case "create", "edit":
		call.Files = []board.FileChange{{Path: input.Find("path").Text(), Change: board.FileModified}}
	}
	return describe(call.Tool, input.Raw()).Entry(ev.at, call)
}

// status is how a call has ended. Copilot counts any command that ran as a success.
func (ev *event) status() board.CallStatus {
	if ev.data.Find("success").Bool() {
		return agent.Exited(agent.ExitCode(ev.data.Find("shellExecution", "exitCode")), "").Status
	}
	if code := ev.field("error", "code"); code == "denied" || code == "rejected" {
		return board.CallDeclined
	}
	return board.CallFailed
}

func (ev *event) result() board.ToolCall {
	told := board.ToolCall{Status: ev.status(), Output: cmp.Or(ev.field("result", "content"), ev.field("error", "message")), Files: ev.edits()}
	// A shell's output ends with a line of Copilot's own: <shellId: 2 completed with exit code 4>.
	at := strings.LastIndexByte(told.Output, '\n') + 1
	output, note := told.Output[:at], told.Output[at:]
	if !strings.HasPrefix(note, "<") || !strings.Contains(note, "shellId: ") {
		return told
	}
	if code := agent.NumberAfter(note, "exit code "); code != nil {
		return agent.Exited(code, output)
	}
	if strings.Contains(note, "background") || strings.Contains(note, "still running") {
		return board.ToolCall{Status: board.CallBackground, Output: output, Task: strings.TrimRight(agent.Between(note, "shellId: ", " "), ".>")}
	}
	return told
}

// edits returns the files that a call has changed. Their diffs are in one text, in the same order.
func (ev *event) edits() (files []board.FileChange) {
	var diffs []string
	list := ev.data.Find("fileEdits")
	for i := range list.Elements() {
		if i == 0 {
			diffs = strings.Split("\n"+ev.field("result", "detailedContent"), "\ndiff --git ")[1:]
		}
		diffs = append(diffs, "")
		file := agent.Diffed(list.Find("path").Text(), diffs[i])
		switch string(list.Find("kind").Word()) {
		case "create":
			file.Change = board.FileAdded
		case "delete":
			file.Change = board.FileDeleted
		}
		files = append(files, file)
	}
	return files
}

// Plan implements agent.Planner, with the table that the model keeps through its sql tool.
func (*Copilot) Plan(ref board.StoryRef) (items []board.TodoItem) {
	if ref.Subagent != "" {
		return nil
	}
	err := sqlite.Read(filepath.Join(filepath.Dir(ref.Transcript), "session.db"), func(tx *sqlite.Tx) error {
		items = nil
		return tx.Query("SELECT title, iif(status = 'done', 'completed', status) FROM todos ORDER BY rowid", func(row sqlite.Row) {
			items = append(items, board.TodoItem{Text: row.Text(0), Status: board.TodoStatus(row.Text(1))})
		})
	})
	if err != nil { // most sessions have none
		return nil
	}
	return items
}
