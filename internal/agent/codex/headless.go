package codex

import (
	"cmp"

	"github.com/flocktop/flocktop/internal/agent"
)

// Invoke implements agent.Headless. Its sandbox is left by an approval, which a reviewer may give, by an
// allow rule, and by hooks, apps and MCP servers.
func (*Codex) Invoke(job agent.Job) agent.Invocation {
	args := append([]string{"exec", "--json", "--skip-git-repo-check", "-c", "approval_policy=never", "-c", "approvals_reviewer=user"}, job.ModelFlag()...)
	if job.AllowWrites {
		return agent.Invocation{Args: append(args, "--sandbox", "workspace-write", "-")}
	}
	args = append(args, "--sandbox", "read-only", "--ignore-rules")
	for _, feature := range []string{"hooks", "apps", "plugins", "computer_use", "browser_use"} {
		args = append(args, "-c", "features."+feature+"=false")
	}
	return agent.Invocation{Args: append(args, "-")}
}

// Hear implements agent.Headless. An "error" event may be followed by a retry, so it does not count.
func (*Codex) Hear(line []byte) agent.Heard {
	var event struct {
		Type   string `json:"type"`
		Thread string `json:"thread_id"`
		errorEvent
	}
	if !agent.DecodeEvent(line, &event) || event.Type != "turn.failed" {
		return agent.Heard{Session: event.Thread}
	}
	var body errorEvent // of the API's answer, which it passes on whole
	agent.DecodeEvent([]byte(event.Error.Message), &body)
	return agent.Heard{Failure: cmp.Or(body.Error.Message, event.Error.Message, "its turn failed")}
}

type errorEvent struct {
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
}
