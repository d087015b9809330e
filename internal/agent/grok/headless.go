package grok

import "github.com/flocktop/flocktop/internal/agent"

// Invoke implements agent.Headless. In any mode it runs some commands that write, such as touch, so
// the tools are taken away. Those for MCP always stay, but a deny rule outranks all else.
func (*Grok) Invoke(job agent.Job) (agent.Invocation, error) {
	args := []string{"--no-auto-update", "--prompt-file", job.PromptFile, "--verbatim", "--permission-mode", "dontAsk", "--output-format", "streaming-messages-json"}
	if args = append(args, job.ModelFlag()...); job.AllowWrites {
		// With no terminal, its mode acceptEdits accepts none.
		return agent.Invocation{Args: append(args, "--allow", "Edit(./**)")}, nil
	}
	args = append(args, "--tools", "read_file,grep,list_dir", "--no-subagents")
	return agent.Invocation{Args: append(args, "--deny", "Bash", "--deny", "Edit", "--deny", "Write", "--deny", "MCPTool")}, nil
}

// Hear implements agent.Headless.
func (*Grok) Hear(line []byte) agent.Heard {
	heard := agent.HearMessages(line)
	if heard.Failure == "cancelled" {
		heard.Failure = "it gave up at a call that needs approval"
	}
	return heard
}
