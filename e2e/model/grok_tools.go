package model

// GrokShell has Grok run a command. It asks first, unless the command is as harmless as touch or sleep.
func GrokShell(command string) Step {
	return callTool("run_terminal_command", bashInput{Command: command, Description: "A scripted command"})
}

// GrokCreate has Grok ask to make a file.
func GrokCreate(path string) Step {
	return callTool("write", fileInput{Path: path, Content: "hello\n"})
}

// GrokAsk has Grok ask some multiple-choice questions in one dialog.
func GrokAsk(questions ...Question) Step {
	type question struct {
		Question string   `json:"question"`
		Options  []choice `json:"options"`
	}
	var input questionsInput[question]
	for _, q := range questions {
		input.Questions = append(input.Questions, question{q.Text, choices(q.Labels)})
	}
	return callTool("ask_user_question", input)
}

// GrokSubagent has Grok ask to start a subagent in the background, which follows the script of its own prompt.
func GrokSubagent(description, prompt string) Step {
	return callTool("spawn_subagent", struct {
		Description string `json:"description"`
		Prompt      string `json:"prompt"`
	}{description, prompt})
}
