package claude

import (
	"cmp"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/story"
)

func callEntry(id, tool string, input []byte, at time.Time) board.Entry {
	c := skim.New(input)
	call := &board.ToolCall{ID: id, Tool: tool}
	e := board.Entry{Kind: board.EntryCall, At: at, Call: call}
	switch tool {
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		path := cmp.Or(c.Find("file_path").Text(), c.Find("notebook_path").Text())
		e.Text, call.Files = tool+": "+path, []board.FileChange{{Path: path, Change: board.FileModified}}
		return e
	case "SendMessage":
		e.Kind, e.To = board.EntryMessage, cmp.Or(c.Find("to").Text(), c.Find("recipient").Text(), "another agent")
		e.Text = cmp.Or(c.Find("message").Text(), c.Find("content").Text(), string(c.Find("message").Raw()))
		return e
	case "Bash", "PowerShell":
		call.Command = c.Find("command").Text()
	case "TodoWrite":
		call.Todo = agent.TodoItems(c.Find("todos"), "content")
	}
	return describe(tool, input).Entry(at, call)
}

// callResult reads a tool_result block, and the CLI's own account of it beside the message.
func (l *storyLine) callResult(block *skim.Cursor, brief bool) board.CallResult {
	told := board.ToolCall{Status: board.CallDone, ExitCode: new(0)}
	failed := block.Find("is_error").Bool()
	if failed || !brief {
		told.Output = textOf(block.Find("content"))
	}
	if failed {
		told.Status, told.ExitCode = board.CallFailed, nil
		switch {
		case strings.Contains(told.Output, "[Request interrupted by user"), l.stopped:
			told.Status, told.Output = board.CallStopped, ""
		case l.denied, strings.HasPrefix(told.Output, "The user doesn't want to"):
			told.Status, told.Output = board.CallDeclined, ""
		case strings.HasPrefix(told.Output, "Exit code "):
			told.ExitCode = agent.NumberAfter(told.Output, "Exit code ")
			_, told.Output, _ = strings.Cut(told.Output, "\n")
		default:
			told.Output = cmp.Or(tagged(told.Output, "tool_use_error"), told.Output)
		}
	} else {
		tellAccount(l.result, &told)
	}
	return board.CallResult{ID: block.Find("tool_use_id").Text(), At: l.at, Told: told}
}

func tellAccount(account skim.Cursor, told *board.ToolCall) {
	file, patched := board.FileChange{Change: board.FileModified}, false
	var content skim.Cursor
	for name := range account.Members() {
		switch string(name) {
		case "interrupted":
			if account.Bool() {
				told.Status, told.ExitCode = board.CallStopped, nil
			}
		case "returnCodeInterpretation": // a code that is no failure, such as grep's 1, and is not recorded
			told.ExitCode = nil
		case "backgroundTaskId":
			told.Status, told.Task, told.ExitCode, told.Output = board.CallBackground, account.Text(), nil, ""
		case "agentId":
			told.Subagent = account.Text()
		case "isAsync":
			if account.Bool() {
				told.Status, told.Output = board.CallBackground, ""
			}
		case "type":
			if string(account.Word()) == "create" {
				file.Change = board.FileAdded
			}
		case "answers":
			var answers []string
			for range account.Members() {
				answers = append(answers, account.Text())
			}
			told.Output = cmp.Or(strings.Join(answers, "\n"), told.Output)
		case "filePath":
			file.Path = account.Text()
		case "content":
			content = account
		case "structuredPatch":
			patched = true
			countPatch(&account, &file)
		}
	}
	switch {
	case told.Subagent != "" && told.Status == board.CallBackground:
		told.Task = told.Subagent
	case told.Subagent != "": // its report, without the frame that the model gets
		told.Output = cmp.Or(textOf(&content), told.Output)
	case file.Change == board.FileAdded:
		file.Added = agent.CountLines(content.Text())
	}
	if patched && file.Path != "" {
		told.Files = []board.FileChange{file}
	}
	if told.Output == "(Bash completed with no output)" {
		told.Output = ""
	}
}

func countPatch(hunks *skim.Cursor, file *board.FileChange) {
	for range hunks.Elements() {
		lines := hunks.Find("lines")
		for range lines.Elements() {
			switch line := lines.Raw(); {
			case len(line) < 2:
			case line[1] == '+':
				file.Added++
			case line[1] == '-':
				file.Removed++
			}
		}
	}
}

// tellNotification takes the end of a background command or subagent.
func (l *storyLine) tellNotification(rec *story.Record, notes string) {
	for _, note := range strings.Split(notes, "<task-notification>")[1:] {
		summary, answer := tagged(note, "summary"), tagged(note, "result")
		told := board.ToolCall{Output: answer}
		if at := strings.LastIndex(summary, "exit code "); at >= 0 {
			told.ExitCode = agent.NumberAfter(summary[at:], "exit code ")
		}
		switch tagged(note, "status") {
		case "completed":
			told.Status = board.CallDone
		case "failed", "error":
			told.Status = board.CallFailed
		case "killed", "stopped", "cancelled":
			told.Status = board.CallStopped
		}
		if told.Status != "" {
			rec.Tell(board.CallResult{ID: tagged(note, "tool-use-id"), OfTask: tagged(note, "task-id"), At: l.at, Told: told})
		}
		if answer != "" {
			rec.Add(board.Entry{Kind: board.EntryMessage, At: l.at, From: cmp.Or(quoted(summary), tagged(note, "task-id")), Text: answer})
		} else {
			l.add(rec, board.EntryNotice, summary)
		}
	}
}

// quoted returns what stands between the outer quotes in s.
func quoted(s string) string {
	if first, last := strings.IndexByte(s, '"'), strings.LastIndexByte(s, '"'); last > first {
		return s[first+1 : last]
	}
	return ""
}
