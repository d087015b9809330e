package family

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
)

// CallEntry is the start of a call, for a story.
func CallEntry(id, tool string, args *skim.Cursor, at time.Time) board.Entry {
	call := &board.ToolCall{ID: id, Tool: tool, Status: board.CallRunning}
	switch tool {
	case shellTool:
		call.Command = args.Find("command").Text()
	case "write_file", "replace", "edit":
		call.Files = []board.FileChange{{Path: args.Find("file_path").Text(), Change: board.FileModified}}
	case "write_todos":
		call.Todo = agent.TodoItems(args.Find("todos"), "description")
	case "todo_write":
		call.Todo = agent.TodoItems(args.Find("todos"), "content")
	}
	return Describe(tool, args.Raw()).Entry(at, call)
}

// Result is how a call ended, from its status and the parts that the model was given.
// If brief, only what bears on the status is decoded.
func Result(status string, parts *skim.Cursor, brief bool) board.ToolCall {
	told, tool := board.ToolCall{Status: board.CallDone}, ""
	for range parts.Elements() {
		if answer := parts.Find("functionResponse"); answer.Peek() == '{' {
			tool = answer.Find("name").Text()
			if told.Output = answer.Find("response", "error").Text(); told.Output != "" {
				told.Status = board.CallFailed
			} else if !brief || tool == shellTool {
				told.Output = answer.Find("response", "output").Text()
			}
		}
	}
	told.Output = strings.TrimSuffix(strings.TrimPrefix(told.Output, "<untrusted_context>\n"), "\n</untrusted_context>")
	says := func(words string) bool { return strings.Contains(told.Output, words) }
	switch {
	case status == "cancelled" && (says("User denied") || says("User did not allow")),
		told.Status == board.CallFailed && (says("The tool call was denied") || says("denied by policy")):
		return board.ToolCall{Status: board.CallDeclined}
	case status == "cancelled":
		return board.ToolCall{Status: board.CallStopped}
	case status == "error":
		told.Status = board.CallFailed
	}
	if tool == shellTool {
		return commandResult(told)
	}
	return told
}

// commandResult takes the CLI's labels off a command's output.
func commandResult(told board.ToolCall) board.ToolCall {
	report := told.Output
	switch {
	case strings.HasPrefix(report, "Command moved to background"), strings.HasPrefix(report, "Command is running in background"):
		return board.ToolCall{Status: board.CallBackground, Task: strings.TrimRight(agent.Between(report, "PID: ", " "), ").")}
	case strings.HasPrefix(report, "Background shell started"):
		return board.ToolCall{Status: board.CallBackground, Task: agent.Between(report, "\nid: ", "\n")}
	case strings.HasPrefix(report, "Command was cancelled"):
		return board.ToolCall{Status: board.CallStopped}
	case strings.HasPrefix(report, "Command: "):
		_, report, _ = strings.Cut(report, "\nOutput: ")
	case strings.HasPrefix(report, "Output: "):
		report = report[len("Output: "):]
	default:
		return told
	}
	code, killed := new(0), false // Gemini leaves out a code of 0
	for _, label := range slices.Backward([]string{"Error", "Exit Code", "Signal", "Background PIDs", "Process Group PGID"}) {
		at := strings.LastIndexByte(report, '\n')
		value, found := strings.CutPrefix(report[at+1:], label+": ")
		if !found || at < 0 {
			continue
		}
		if report = report[:at]; label == "Exit Code" {
			code = agent.NumberAfter(value, "")
		}
		killed = killed || label == "Signal" && value != "(none)" && value != "0"
	}
	if report == "(empty)" {
		report = ""
	}
	if killed {
		return board.ToolCall{Status: board.CallStopped, Output: report}
	}
	return agent.Exited(code, report)
}

// Edited returns the file of a call that changed one, from what the CLI showed of it. path stands in if that names none.
func Edited(display *skim.Cursor, path string) []board.FileChange {
	diff := display.Find("fileDiff")
	if path = cmp.Or(display.Find("filePath").Text(), path); diff.Peek() != '"' || path == "" {
		return nil
	}
	file := agent.Diffed(path, diff.Text())
	if before := string(display.Find("originalContent").Head(2)); before == `""` || before == "nu" {
		file.Change = board.FileAdded
	}
	return []board.FileChange{file}
}
