package codex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
)

// What a script runs is recorded under ids of its own, so it finds its call by what it is.
const patchMatch = "patch"

func commandMatch(command string) string { return agent.Digest([]byte(command)) }

// cell names a script that outlasts its call. A command that does so has a plain number.
func cell(id string) string { return "cell " + id }

func (t teller) call(item *skim.Cursor, inputName string) {
	input := item.Find(inputName).Raw()
	source := string(input)
	if strings.HasPrefix(source, `"`) {
		source = skim.Text(input)
	}
	arguments := skim.New([]byte(source))
	call := &board.ToolCall{ID: item.Find("call_id").Text(), Tool: cmp.Or(item.Find("name").Text(), "shell")}
	e := describe(call.Tool, input).Entry(t.at, call)
	switch call.Tool {
	case "exec":
		script(source, &e)
	case "exec_command", "shell", "shell_command", "container.exec":
		call.Command = commandIn(arguments)
		if strings.HasPrefix(call.Command, "apply_patch") && strings.Contains(call.Command, "*** Begin Patch") {
			e.Text, call.Files, call.Command = describePatch(call.Command).Text, filesIn(call.Command), ""
		}
	case "apply_patch":
		call.Files = filesIn(cmp.Or(arguments.Find("input").Text(), source))
	case "update_plan":
		call.Todo = agent.TodoItems(arguments.Find("plan"), "step")
	case "wait":
		if id := arguments.Find("cell_id").Text(); id != "" {
			waitFor(cell(id), &e)
		}
	case "write_stdin":
		waitFor(string(arguments.Find("session_id").Raw()), &e)
	case "spawn_agent":
		task := sealed(board.Entry{Text: cmp.Or(arguments.Find("task_name").Text(), arguments.Find("message").Text())})
		e.Text = strings.TrimSuffix("spawn_agent: "+task.Text, ": ")
	case "send_message", "followup_task", "send_input":
		e.Kind, e.To, e.Text = board.EntryMessage, t.agentName(arguments.Find("target").Text()), arguments.Find("message").Text()
		e = sealed(e)
	}
	t.rec.Add(e)
}

func waitFor(task string, e *board.Entry) {
	e.Text, e.Call.Continues = "Wait: task "+task, task
}

// script tells a script with one plain call as that call, as describeScript does.
func script(source string, e *board.Entry) {
	call := e.Call
	if call.Match = board.AnyStep; strings.Contains(source, "update_plan(") {
		call.Todo = stepsIn(source)
	}
	if countCalls(source) != 1 {
		return
	}
	_, rest, _ := strings.Cut(source, "await tools.")
	tool, arguments, _ := strings.Cut(rest, "(")
	_, session, _ := strings.Cut(arguments, "session_id")
	switch command, patch, task := property(arguments, "cmd"), literal(arguments), agent.NumberAfter(strings.TrimLeft(session, `"': `), ""); {
	case tool == "exec_command" && command != "":
		call.Command, call.Match = command, commandMatch(command)
	case tool == "apply_patch" && patch != "":
		call.Files, call.Match = filesIn(patch), patchMatch
	case tool == "write_stdin" && task != nil:
		call.Match = ""
		waitFor(strconv.Itoa(*task), e)
	case tool == "update_plan", strings.HasPrefix(tool, "mcp__"):
		call.Match = agent.Digest([]byte(tool))
	}
}

// stepsIn reads the items of an update_plan call in a script.
func stepsIn(source string) (items []board.TodoItem) {
	for _, object := range splitObjects(source) {
		if step, status := property(object, "step"), property(object, "status"); step != "" && status != "" {
			items = append(items, board.TodoItem{Text: step, Status: board.TodoStatus(status)})
		}
	}
	return items
}

// splitObjects cuts JavaScript at each brace that opens outside a string.
func splitObjects(source string) (pieces []string) {
	var quote byte
	start := 0
	for i := 0; i < len(source); i++ {
		switch b := source[i]; {
		case b == '\\':
			i++
		case b == quote:
			quote = 0
		case quote != 0:
		case b == '"', b == '\'', b == '`':
			quote = b
		case b == '{':
			pieces, start = append(pieces, source[start:i]), i
		}
	}
	return append(pieces, source[start:])
}

func filesIn(patch string) (changes []board.FileChange) {
	headings := map[string]board.Change{"*** Add File": board.FileAdded, "*** Update File": board.FileModified, "*** Delete File": board.FileDeleted}
	for line := range strings.Lines(patch) {
		heading, path, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch change := headings[heading]; {
		case change != "" && line[0] == '*':
			changes = append(changes, board.FileChange{Path: path, Change: change})
		case len(changes) == 0:
		case strings.HasPrefix(line, "*** Move to: "):
			changes = moved(changes, path)
		default:
			countLine(line, &changes[len(changes)-1])
		}
	}
	return changes
}

// moved gives the last change to the file's new name, and deletes the old one.
func moved(changes []board.FileChange, to string) []board.FileChange {
	last := &changes[len(changes)-1]
	added := board.FileChange{Path: to, Change: board.FileAdded, Added: last.Added, Removed: last.Removed}
	*last = board.FileChange{Path: last.Path, Change: board.FileDeleted}
	return append(changes, added)
}

func countLine(line string, change *board.FileChange) {
	switch line[0] {
	case '+':
		change.Added++
	case '-':
		change.Removed++
	}
}

// completed takes Codex's own account of something that has ended.
func (t teller) completed(event, item *skim.Cursor) {
	id := item.Find("id").Text()
	r := board.CallResult{At: t.at, Told: board.ToolCall{ID: id}}
	told := &r.Told
	switch string(item.Find("type").Word()) {
	case "CommandExecution":
		told.Tool, told.Command, told.ExitCode = "exec_command", commandIn(item), number(item.Find("exit_code"))
		if r.Text, r.Match = "Shell: "+told.Command, commandMatch(told.Command); !t.rec.Brief {
			told.Output = item.Find("aggregated_output").Text()
		}
	case "FileChange":
		told.Tool, told.Files = "apply_patch", changesIn(item.Find("changes"))
		var paths []string
		for _, file := range told.Files {
			paths = append(paths, file.Path)
		}
		r.Text, r.Match = "Patch: "+strings.Join(paths, ", "), patchMatch
	case "McpToolCall":
		told.Tool = "mcp__" + item.Find("server").Text() + "__" + item.Find("tool").Text()
		told.Output = cmp.Or(item.Find("error", "message").Text(), allText(item.Find("result", "content")))
		r.Text, r.Match = told.Tool, agent.Digest([]byte(told.Tool))
	case "SubAgentActivity":
		if string(item.Find("kind").Word()) == "started" {
			t.rec.Tell(board.CallResult{ID: id, Told: board.ToolCall{Subagent: item.Find("agent_thread_id").Text()}})
		}
		return
	default:
		return
	}
	if told.Status = board.CallDone; string(item.Find("status").Word()) != "completed" {
		told.Status = board.CallFailed
	}
	if string(item.Find("status").Word()) == "declined" {
		told.Status, told.ExitCode = board.CallDeclined, nil
	}
	if ms := event.Find("started_at_ms").Count(); ms > 0 {
		r.Began = time.UnixMilli(ms).UTC()
	}
	if string(item.Find("source").Word()) == "user_shell" {
		t.rec.Add(board.Entry{Kind: board.EntryCall, At: t.at, Text: "! " + told.Command, Call: told})
		return
	}
	if !strings.HasPrefix(id, "exec-") { // not from a script
		r.ID, r.Match = id, ""
	}
	t.rec.Tell(r)
}

func changesIn(files *skim.Cursor) (changes []board.FileChange) {
	for name := range files.Members() {
		change := board.FileChange{Path: skim.Text(slices.Concat([]byte{'"'}, name, []byte{'"'})), Change: board.FileModified}
		switch lines := agent.CountLines(files.Find("content").Text()); string(files.Find("type").Word()) {
		case "add":
			change.Change, change.Added = board.FileAdded, lines
		case "delete":
			change.Change, change.Removed = board.FileDeleted, lines
		}
		_, hunks, _ := strings.Cut(files.Find("unified_diff").Text(), "@@")
		for line := range strings.Lines(hunks) {
			countLine(line, &change)
		}
		if changes = append(changes, change); files.Find("move_path").Peek() == '"' {
			changes = moved(changes, files.Find("move_path").Text())
		}
	}
	return changes
}

func number(c *skim.Cursor) *int { return agent.NumberAfter(string(c.Raw()), "") }
