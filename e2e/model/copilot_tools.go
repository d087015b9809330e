package model

// CopilotShell has Copilot run a command. It asks first, unless the command only reads within the project.
func CopilotShell(command string) Step { return copilotShell(command, "sync") }

// CopilotBackgroundShell has Copilot start a command that outlasts the turn.
func CopilotBackgroundShell(command string) Step { return copilotShell(command, "async") }

func copilotShell(command, mode string) Step {
	return callTool("bash", struct {
		Command     string `json:"command"`
		Description string `json:"description"`
		Mode        string `json:"mode"`
		Wait        int    `json:"initial_wait"`
	}{command, "A scripted command", mode, 120})
}

// CopilotCreate has Copilot ask to make a file.
func CopilotCreate(path string) Step {
	return callTool("create", struct {
		Path string `json:"path"`
		Text string `json:"file_text"`
	}{path, "hello\n"})
}

// CopilotAsk has Copilot show a form with one list to pick from.
func CopilotAsk(text string, labels ...string) Step {
	var input struct {
		Message string `json:"message"`
		Schema  struct {
			Fields struct {
				Choice struct {
					Type   string   `json:"type"`
					Labels []string `json:"enum"`
				} `json:"choice"`
			} `json:"properties"`
		} `json:"requestedSchema"`
	}
	input.Message, input.Schema.Fields.Choice.Type, input.Schema.Fields.Choice.Labels = text, "string", labels
	return callTool("ask_user", input)
}

// CopilotSubagent has Copilot wait for a subagent, which follows the script of its own prompt.
func CopilotSubagent(description, prompt string) Step {
	return callTool("task", struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		Prompt      string `json:"prompt"`
		Type        string `json:"agent_type"`
		Mode        string `json:"mode"`
	}{"helper", description, prompt, "general-purpose", "sync"})
}
