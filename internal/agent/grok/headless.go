package grok

import "github.com/flocktop/flocktop/internal/agent"

// Invoke implements agent.Headless. In any mode it runs some commands that write, such as touch, so
// the tools are taken away. Those for MCP always stay, but a deny rule outranks all else.
func (*Grok) Invoke(job agent.Job) (agent.Invocation, error) {
	args := []string{"--no-auto-update", "--prompt-file", job.PromptFile, "--verbatim", "--output-format", "streaming-messages-json"}
	if args = append(args, job.ModelFlag()...); job.AllowWrites {
		return agent.Invocation{Args: append(args, "--permission-mode", "acceptEdits")}, nil
	}
	args = append(args, "--permission-mode", "dontAsk", "--tools", "read_file,grep,list_dir", "--no-subagents")
	return agent.Invocation{Args: append(args, "--deny", "Bash", "--deny", "Edit", "--deny", "Write", "--deny", "MCPTool")}, nil
}

// Hear implements agent.Headless.
func (*Grok) Hear(line []byte) agent.Heard { return agent.HearMessages(line) }
