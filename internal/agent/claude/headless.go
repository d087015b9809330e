package claude

import "github.com/flocktop/flocktop/internal/agent"

// Invoke implements agent.Headless. No permission mode is read-only, as the user's allow rules
// hold in each. So the tools that could write are taken away, with MCP servers, skills and hooks.
func (*Claude) Invoke(job agent.Job) (agent.Invocation, error) {
	args := append([]string{"--print", "--output-format", "stream-json", "--verbose"}, job.ModelFlag()...)
	if job.AllowWrites {
		return agent.Invocation{Args: append(args, "--permission-mode", "acceptEdits")}, nil
	}
	return agent.Invocation{
		Args:   append(args, "--permission-mode", "dontAsk", "--tools", "Read,Glob,Grep", "--strict-mcp-config", "--disable-slash-commands", "--settings", job.PolicyFile),
		Policy: `{"disableAllHooks": true}`,
	}, nil
}

// Hear implements agent.Headless.
func (*Claude) Hear(line []byte) agent.Heard { return agent.HearMessages(line) }
