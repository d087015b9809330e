package model

import (
	"fmt"
	"regexp"
)

// longWaitMS is how long Codex waits for a command before it asks the model what to do. It allows no more.
const longWaitMS = 30_000

// callScript calls a tool as Codex's current models do: from JavaScript, through the one tool "exec".
func callScript[T any](name string, input T) Step {
	source := fmt.Sprintf("text(await tools.%s(%s));", name, encode(input))
	return Step{call: &toolCall{name: "exec", input: source, freeForm: true}}
}

type commandInput struct {
	Command       string `json:"cmd"`
	Login         bool   `json:"login"`
	YieldMS       int    `json:"yield_time_ms"`
	Permissions   string `json:"sandbox_permissions,omitempty"`
	Justification string `json:"justification,omitempty"`
}

// Shell has Codex run a command in its own sandbox, without asking.
func Shell(command string) Step {
	return callScript("exec_command", commandInput{Command: command, YieldMS: longWaitMS})
}

// EscalatedShell has Codex ask before it runs a command outside its sandbox.
func EscalatedShell(command string) Step {
	return callScript("exec_command", commandInput{
		Command: command, YieldMS: longWaitMS, Permissions: "require_escalated", Justification: "It needs more access.",
	})
}

// BackgroundTerminal has Codex start a command that outlasts the turn.
func BackgroundTerminal(command string) Step {
	return callScript("exec_command", commandInput{Command: command, YieldMS: 250})
}

// AddFile has Codex apply a patch. It asks first if the path is outside its folder.
func AddFile(path string) Step {
	return callScript("apply_patch", "*** Begin Patch\n*** Add File: "+path+"\n+hello\n*** End Patch\n")
}

// RequestUserInput has Codex ask a multiple-choice question and wait for the answer.
func RequestUserInput(text string, labels ...string) Step {
	return RequestUserInputs(Question{Text: text, Labels: labels})
}

// RequestUserInputs has Codex ask some questions in one dialog.
func RequestUserInputs(questions ...Question) Step {
	type question struct {
		ID       string   `json:"id"`
		Header   string   `json:"header"`
		Question string   `json:"question"`
		Options  []choice `json:"options"`
	}
	var input questionsInput[question]
	for i, q := range questions {
		input.Questions = append(input.Questions, question{fmt.Sprint("choice", i+1), "Choice", q.Text, choices(q.Labels)})
	}
	return callTool("request_user_input", input)
}

// RequestUserInputAsync has Codex ask a question and carry on without the answer.
func RequestUserInputAsync(text string, labels ...string) Step {
	type question struct {
		Title   string   `json:"title"`
		Options []string `json:"options"`
	}
	return callTool("request_user_input_async", questionsInput[question]{[]question{{text, labels}}})
}

// SpawnAgent has Codex start a subagent, which follows the script of its own prompt.
func SpawnAgent(name, prompt string) Step {
	step := callTool("spawn_agent", struct {
		Name      string `json:"task_name"`
		Message   string `json:"message"`
		ForkTurns string `json:"fork_turns"`
	}{name, prompt, "none"})
	step.call.namespace = "collaboration"
	return step
}

var runningScript = regexp.MustCompile(`Script running with cell ID (\S+)`)

// keepWaiting is the reply to a tool's output which says only that the tool has not finished.
// Without it, a slow test would find that the script had moved on.
func keepWaiting(output string) (step Step, unfinished bool) {
	match := runningScript.FindStringSubmatch(output)
	if match == nil {
		return Step{}, false
	}
	return callTool("wait", struct {
		Cell    string `json:"cell_id"`
		YieldMS int    `json:"yield_time_ms"`
	}{match[1], longWaitMS}), true
}

// AllAtOnce has Codex run several of its script's calls in parallel.
func AllAtOnce(steps ...Step) Step {
	source := "await Promise.all(["
	for _, step := range steps {
		source += "(async () => {" + step.call.input + "})(), "
	}
	return Step{call: &toolCall{name: "exec", input: source + "]);", freeForm: true}}
}

// MCPTool has Codex call a tool of an MCP server with one argument. It asks first.
func MCPTool(server, tool, title string) Step {
	return callScript("mcp__"+server+"__"+tool, struct {
		Title string `json:"title"`
	}{title})
}
