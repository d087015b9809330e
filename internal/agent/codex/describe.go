package codex

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/skim"
)

// continues reports whether a call only waits for a command that an earlier one began.
func continues(tool, input []byte) bool {
	switch string(tool) {
	case "wait", "write_stdin":
		return true
	case "exec":
		return bytes.Contains(input, []byte("tools.write_stdin(")) && bytes.Count(input, []byte("tools.")) == 1
	}
	return false
}

// describe puts a tool call as "Tool: its subject". The input is a JSON string
// that holds a script, a patch or more JSON.
func describe(tool string, input []byte) agent.Description {
	source := string(input)
	if strings.HasPrefix(source, `"`) {
		source = skim.Text(input)
	}
	arguments := skim.New([]byte(source))
	switch tool {
	case "exec":
		return describeScript(source)
	case "apply_patch":
		return describePatch(source)
	case "request_user_input":
		return agent.Questions(arguments)
	case "exec_command", "shell", "shell_command", "container.exec":
		return agent.Description{
			Text:      "Shell: " + commandIn(arguments),
			Detail:    arguments.Find("justification").Text(),
			Escalates: string(arguments.Find("sandbox_permissions").Word()) == "require_escalated",
		}
	}
	return agent.Description{Text: tool, Detail: strings.TrimPrefix(source, "{}")}
}

func commandIn(arguments *skim.Cursor) string {
	if cmd := arguments.Find("cmd").Text(); cmd != "" {
		return cmd
	}
	command := arguments.Find("command")
	if command.Peek() == '"' {
		return command.Text()
	}
	var args []string
	for range command.Elements() {
		args = append(args, command.Text())
	}
	if script, ok := shellScript(args); ok {
		return script
	}
	return strings.Join(args, " ")
}

// shellScript returns the script in `bash -c SCRIPT`.
func shellScript(args []string) (string, bool) {
	if len(args) != 3 || args[1] != "-c" && args[1] != "-lc" {
		return "", false
	}
	shell := proc.Program(args[0])
	return args[2], shell == "bash" || shell == "zsh" || shell == "sh"
}

// unwrap takes the shell off a command line, as Codex does on its own screen.
func unwrap(line string) string {
	if args, err := shellquote.Split(line); err == nil {
		if script, ok := shellScript(args); ok {
			return script
		}
	}
	return line
}

func describePatch(patch string) agent.Description {
	var paths []string
	for line := range strings.Lines(patch) {
		for _, heading := range [...]string{"*** Add File: ", "*** Update File: ", "*** Delete File: "} {
			if path, ok := strings.CutPrefix(line, heading); ok {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	body := strings.NewReplacer("*** Begin Patch\n", "", "*** End Patch", "").Replace(patch)
	return agent.Description{Text: strings.TrimSuffix("Patch: "+strings.Join(paths, ", "), ": "), Detail: body}
}

// describeScript reads the JavaScript through which most models use their
// tools. A script with one plain call is put as that call; any other is shown whole.
func describeScript(script string) agent.Description {
	d := agent.Description{Text: "Script: " + script}
	if _, call, _ := strings.Cut(script, "await tools."); countCalls(script) == 1 {
		tool, arguments, _ := strings.Cut(call, "(")
		command, patch := property(arguments, "cmd"), literal(arguments)
		switch {
		case tool == "exec_command" && command != "":
			d = agent.Description{Text: "Shell: " + command, Detail: property(arguments, "justification")}
		case tool == "apply_patch" && patch != "":
			d = describePatch(patch)
		case strings.HasPrefix(tool, "mcp__"), tool == "update_plan":
			d = agent.Description{Text: tool, Detail: script}
		}
	}
	d.Escalates = strings.Contains(script, "require_escalated")
	return d
}

// countCalls counts tools.NAME( in a script.
func countCalls(script string) (calls int) {
	for _, piece := range strings.Split(script, "tools.")[1:] {
		if strings.HasPrefix(strings.TrimLeft(piece, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"), "(") {
			calls++
		}
	}
	return calls
}

// property returns the string that a JavaScript object gives for a name, or "".
func property(code, name string) string {
	for {
		_, after, found := strings.Cut(code, name)
		if !found {
			return ""
		}
		if value, ok := strings.CutPrefix(strings.TrimLeft(after, `"' `), ":"); ok {
			return literal(value)
		}
		code = after
	}
}

// literal returns the JavaScript string that code begins with, or "" if it
// begins with anything that has to be computed.
func literal(code string) string {
	code = strings.TrimSpace(code)
	if code == "" || code[0] != '"' && code[0] != '\'' && code[0] != '`' {
		return ""
	}
	var value strings.Builder
	for quote, rest := code[0], code[1:]; rest != ""; {
		switch {
		case rest[0] == quote:
			if strings.IndexAny(strings.TrimSpace(rest[1:]), ",})") != 0 {
				return ""
			}
			return value.String()
		case quote == '`' && strings.HasPrefix(rest, "${"):
			return ""
		case rest[0] != '\\' || len(rest) == 1:
			value.WriteByte(rest[0])
			rest = rest[1:]
		default:
			if r, _, tail, err := strconv.UnquoteChar(rest, 0); err == nil {
				value.WriteRune(r)
				rest = tail
			} else { // an escaped quote, or a character that needs no escape
				value.WriteByte(rest[1])
				rest = rest[2:]
			}
		}
	}
	return ""
}

// planIn counts the steps of an update_plan call, in JSON or in a script.
func planIn(code string) *board.Todo {
	var todo board.Todo
	for _, piece := range strings.Split(code, "status")[1:] {
		switch property("status"+piece, "status") {
		case "completed":
			todo.Done++
			todo.Total++
		case "pending", "in_progress":
			todo.Total++
		}
	}
	if todo.Total == 0 {
		return nil
	}
	return &todo
}
