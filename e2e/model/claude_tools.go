package model

import "fmt"

// planFile stands for the path that Claude Code makes up for a plan, and names only in its request.
const planFile = "PLAN_FILE"

func callTool[T any](name string, input T) Step {
	return Step{call: &toolCall{name: name, input: encode(input)}}
}

type bashInput struct {
	Command     string `json:"command"`
	Description string `json:"description"`
	Background  bool   `json:"run_in_background,omitempty"`
}

// Bash has Claude Code run a command. It asks first unless the command only reads, as sleep does.
func Bash(command string) Step {
	return callTool("Bash", bashInput{Command: command, Description: "A scripted command"})
}

// BackgroundBash has Claude Code start a command that outlasts the turn.
func BackgroundBash(command string) Step {
	return callTool("Bash", bashInput{Command: command, Description: "A scripted task", Background: true})
}

type fileInput struct {
	Path    string `json:"file_path"`
	Content string `json:"content,omitempty"`
	Old     string `json:"old_string,omitempty"`
	New     string `json:"new_string,omitempty"`
}

// Read has Claude Code read a file, which it insists on before an Edit.
func Read(path string) Step { return callTool("Read", fileInput{Path: path}) }

// Create has Claude Code make a file.
func Create(path string) Step { return callTool("Write", fileInput{Path: path, Content: "hello\n"}) }

// Edit has Claude Code replace text in a file.
func Edit(path, from, to string) Step {
	return callTool("Edit", fileInput{Path: path, Old: from, New: to})
}

// WritePlan has Claude Code, in plan mode, write its plan.
func WritePlan(plan string) Step { return callTool("Write", fileInput{Path: planFile, Content: plan}) }

// ExitPlanMode has Claude Code offer the plan that it wrote.
func ExitPlanMode() Step { return callTool("ExitPlanMode", struct{}{}) }

type choice struct {
	Label       string `json:"label"`
	Description string `json:"description"`
}

func choices(labels []string) []choice {
	var all []choice
	for _, label := range labels {
		all = append(all, choice{label, "One way to go"})
	}
	return all
}

type questionsInput[Question any] struct {
	Questions []Question `json:"questions"`
}

// Question is one multiple-choice question.
type Question struct {
	Text    string
	Labels  []string
	Several bool // only Claude Code has this
}

// AskUserQuestion has Claude Code ask a multiple-choice question.
func AskUserQuestion(text string, labels ...string) Step {
	return AskUserQuestions(Question{Text: text, Labels: labels})
}

// AskUserQuestions has Claude Code ask some questions in one dialog.
func AskUserQuestions(questions ...Question) Step {
	type question struct {
		Question    string   `json:"question"`
		Header      string   `json:"header"`
		MultiSelect bool     `json:"multiSelect"`
		Options     []choice `json:"options"`
	}
	var input questionsInput[question]
	for i, q := range questions {
		input.Questions = append(input.Questions, question{q.Text, fmt.Sprint("Choice ", i+1), q.Several, choices(q.Labels)})
	}
	return callTool("AskUserQuestion", input)
}

// Agent has Claude Code start a subagent, which follows the script of its own prompt.
func Agent(description, prompt string) Step {
	return callTool("Agent", struct {
		Description string `json:"description"`
		Prompt      string `json:"prompt"`
		Type        string `json:"subagent_type"`
		Background  bool   `json:"run_in_background"`
	}{description, prompt, "general-purpose", true})
}

// Together has Claude Code make several calls in one reply.
func Together(first Step, others ...Step) Step {
	for _, other := range others {
		first.alongside = append(first.alongside, other.call)
	}
	return first
}
