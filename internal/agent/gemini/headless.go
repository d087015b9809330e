package gemini

import (
	"cmp"

	"github.com/flocktop/flocktop/internal/agent"
)

// readOnly outranks all that the user's settings and policies allow. Its own plan mode
// does not do: with no terminal, that approves its plan and goes on to carry it out.
const readOnly = `[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = ["glob", "grep_search", "list_directory", "read_file", "read_many_files", "update_topic"]
decision = "allow"
priority = 999
`

// Invoke implements agent.Headless. With no terminal, it takes its input for the prompt.
func (*Gemini) Invoke(job agent.Job) (agent.Invocation, error) {
	args := append([]string{"--output-format", "stream-json"}, job.ModelFlag()...)
	if job.AllowWrites {
		return agent.Invocation{Args: append(args, "--approval-mode", "auto_edit")}, nil
	}
	// It ignores the first of these flags on a machine that has an administrator's policies.
	args = append(args, "--admin-policy", job.PolicyFile, "--policy", job.PolicyFile)
	return agent.Invocation{Args: append(args, "--approval-mode", "default", "--allowed-mcp-server-names", "none-in-a-read-only-run"), Policy: readOnly}, nil
}

// Hear implements agent.Headless.
func (*Gemini) Hear(line []byte) agent.Heard {
	var event struct {
		Type    string `json:"type"`
		Session string `json:"session_id"`
		Status  string `json:"status"`
		Error   struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	if agent.DecodeEvent(line, &event) && event.Type == "result" && event.Status == "error" {
		return agent.Heard{Failure: cmp.Or(event.Error.Message, "its turn failed")}
	}
	return agent.Heard{Session: event.Session}
}
