package codex

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
)

// Invoke implements agent.Headless. Its sandbox is left by an approval, which a reviewer may give, by an
// allow rule, and by hooks, apps and MCP servers.
func (*Codex) Invoke(job agent.Job) (agent.Invocation, error) {
	args := append([]string{"exec", "--json", "--skip-git-repo-check", "-c", "approval_policy=never", "-c", "approvals_reviewer=user"}, job.ModelFlag()...)
	if job.AllowWrites {
		return agent.Invocation{Args: append(args, "--sandbox", "workspace-write", "-")}, nil
	}
	var off []string
	for _, feature := range []string{"hooks", "apps", "plugins", "computer_use", "browser_use"} {
		off = append(off, "-c", "features."+feature+"=false")
	}
	listing, err := job.Ask(append([]string{"mcp", "list", "--json"}, off...)...)
	if err != nil {
		return agent.Invocation{}, fmt.Errorf("its MCP servers, which must be off in a read-only run, cannot be listed: %w", err)
	}
	servers, err := serversOff(listing)
	return agent.Invocation{Args: slices.Concat(args, off, servers, []string{"--sandbox", "read-only", "--ignore-rules", "-"})}, err
}

// serversOff names each MCP server, as no setting turns them all off.
func serversOff(listing []byte) ([]string, error) {
	var servers []struct {
		Name string `json:"name"`
	}
	if !agent.DecodeEvent(listing, &servers) {
		return nil, errors.New("its list of MCP servers, which must be off in a read-only run, does not parse")
	}
	var entries []string
	for _, server := range servers {
		entries = append(entries, strconv.Quote(server.Name)+"={enabled=false}")
	}
	if entries == nil {
		return nil, nil
	}
	return []string{"-c", "mcp_servers={" + strings.Join(entries, ",") + "}"}, nil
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
