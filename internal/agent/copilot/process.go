package copilot

import (
	"cmp"
	"strconv"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

const (
	pidVariable      = "COPILOT_LOADER_PID"
	sessionVariable  = "COPILOT_AGENT_SESSION_ID"
	endpointVariable = "COPILOT_PROVIDER_BASE_URL"
	modelVariable    = "COPILOT_MODEL"
	allowAllVariable = "COPILOT_ALLOW_ALL"
)

// AWS has a command named copilot too. It is told by its subcommands.
var identity = agent.Identity{
	Names: []string{"copilot"},
	Paths: []string{"/@github/copilot/", "/@github/copilot-linux", "/@github/copilot-darwin", "/@github/copilot-win32"},
	Others: []string{
		"app", "login", "help", "init", "config", "update", "version", "sessions", "memories", "plugin", "mcp", "skill",
		"instruction", "lsp", "sandbox", "completion",
		"deploy", "env", "svc", "job", "task", "run", "pipeline", "storage", "secret", "docs",
	},
	Valued: []string{
		"-p", "--prompt", "-i", "--interactive", "-r", "--resume", "-n", "--name", "--session-id", "--model", "--agent", "--mode",
		"-C", "--add-dir", "--log-dir", "--plugin-dir", "--allow-tool", "--deny-tool", "--attachment",
	},
}

// Clues implements agent.Clued.
func (*Copilot) Clues() []string { return identity.Clues() }

// Role implements agent.Agent.
func (*Copilot) Role(p *proc.Process) agent.Role { return identity.Role(p) }

// Card implements agent.Carded.
func (*Copilot) Card() agent.Card {
	return agent.Card{Title: "Copilot CLI", Level: agent.Full, RanAgainst: "1.0.102", Home: "`~/.copilot` (`COPILOT_HOME`)"}
}

// Mark implements agent.Marker.
func (*Copilot) Mark(p *proc.Process) agent.Mark {
	mark := agent.Mark{Session: p.Marker(sessionVariable)}
	if mark.PID, _ = strconv.Atoi(p.Marker(pidVariable)); mark.PID > 0 {
		mark.Source = pidVariable
	} else if mark.Session != "" {
		mark.Source = sessionVariable
	}
	return mark
}

func modelOf(p *proc.Process) string {
	model, _ := agent.Flag(p.Args(), "--model")
	return cmp.Or(model, p.Marker(modelVariable))
}

func setup(pass *agent.Pass, r *run, e *events) board.Setup {
	setup := board.Setup{Home: homes.Fact(pass, r.process, r.home)}
	agent.Endpoint(&setup, r.process, "api.githubcopilot.com", endpointVariable)
	_, unasked := agent.Flag(r.process.Args(), "--yolo", "--allow-all", "--allow-all-tools")
	unasked = unasked || r.process.Marker(allowAllVariable) == "true"
	if e.AllowsAll != nil { // it was switched since
		unasked = *e.AllowsAll
	}
	if unasked {
		setup.Mode, setup.ApprovalsOff = board.Known("allow-all"), true
	} else if e.AllowsAll != nil { // else its settings may have a default
		setup.Mode = board.Known("")
	}
	return setup
}
