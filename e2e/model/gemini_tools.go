package model

// geminiCompletes is the tool with which a subagent ends. Only a subagent is offered it.
const geminiCompletes = "complete_task"

// RunShellCommand has Gemini CLI or Qwen Code run a command. Both ask first if it writes to a file.
func RunShellCommand(command string) Step {
	return callTool("run_shell_command", bashInput{Command: command, Description: "A scripted command"})
}

// WriteWholeFile has Gemini CLI or Qwen Code write a file.
func WriteWholeFile(path, content string) Step {
	return callTool("write_file", fileInput{Path: path, Content: content})
}

// GeminiAsks has Gemini CLI ask some questions in one dialog.
func GeminiAsks(questions ...Question) Step {
	type question struct {
		Question    string   `json:"question"`
		Header      string   `json:"header"`
		Type        string   `json:"type"`
		MultiSelect bool     `json:"multiSelect"`
		Options     []choice `json:"options"`
	}
	var input questionsInput[question]
	for _, q := range questions {
		input.Questions = append(input.Questions, question{q.Text, "Choice", "choice", q.Several, choices(q.Labels)})
	}
	return callTool("ask_user", input)
}

// GeminiDelegates has Gemini CLI start a subagent, whose script must end with GeminiCompletes.
func GeminiDelegates(prompt string) Step {
	return callTool("invoke_agent", struct {
		Name   string `json:"agent_name"`
		Prompt string `json:"prompt"`
	}{"generalist", prompt})
}

// GeminiCompletes ends the work of a subagent.
func GeminiCompletes() Step {
	return Step{call: &toolCall{name: geminiCompletes, input: `{"result": {"response": "The task is done."}}`}}
}
