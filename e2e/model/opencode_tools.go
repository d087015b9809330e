package model

// OpenCodeBash has OpenCode run a command. The stories' settings make it ask first.
func OpenCodeBash(command string) Step {
	return callTool("bash", bashInput{Command: command, Description: "A scripted command"})
}

// OpenCodeWrite has OpenCode write a file. It asks first, and twice if that is outside the project.
func OpenCodeWrite(path, content string) Step {
	return callTool("write", struct {
		Path    string `json:"filePath"`
		Content string `json:"content"`
	}{path, content})
}

// OpenCodeQuestions has OpenCode ask some questions in one dialog.
func OpenCodeQuestions(questions ...Question) Step {
	type question struct {
		Text    string   `json:"question"`
		Header  string   `json:"header"`
		Options []choice `json:"options"`
		Several bool     `json:"multiple"`
	}
	var input struct {
		Questions []question `json:"questions"`
	}
	for _, q := range questions {
		input.Questions = append(input.Questions, question{q.Text, "Choice", choices(q.Labels), q.Several})
	}
	return callTool("question", input)
}

// OpenCodeTask has OpenCode start a subagent, which follows the script of its own prompt.
func OpenCodeTask(description, prompt string) Step {
	return callTool("task", struct {
		Description string `json:"description"`
		Prompt      string `json:"prompt"`
		Kind        string `json:"subagent_type"`
	}{description, prompt, "general"})
}
