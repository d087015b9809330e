package claude

import (
	"cmp"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

const (
	endpointVariable = "ANTHROPIC_BASE_URL"
	bedrockVariable  = "CLAUDE_CODE_USE_BEDROCK"
	vertexVariable   = "CLAUDE_CODE_USE_VERTEX"
	bypassMode       = "bypassPermissions"
)

// Card implements agent.Carded.
func (*Claude) Card() agent.Card {
	return agent.Card{
		Title: "Claude Code", Level: agent.Full, RanAgainst: "2.1.358", Home: "`~/.claude` (`CLAUDE_CONFIG_DIR`)",
		InRiNG: agent.RingName{Provider: "claude-code", Source: "scan", BareID: true},
	}
}

func (c *Claude) setup(pass *agent.Pass, r *run, s *session) board.Setup {
	setup := board.Setup{Home: homes.Fact(pass, r.process, r.home)}
	var address, defaultMode string
	for _, file := range c.settingsOf(pass, r) {
		address, defaultMode = cmp.Or(address, file.Env.Endpoint), cmp.Or(defaultMode, file.Permissions.DefaultMode)
	}
	on := func(name string) bool { return r.process.Marker(name) == "1" || r.process.Marker(name) == "true" }
	switch {
	case on(bedrockVariable):
		setup.Gateway, setup.Relay = board.Known("Amazon Bedrock"), board.Known("")
	case on(vertexVariable):
		setup.Gateway, setup.Relay = board.Known("Vertex AI"), board.Known("")
	case address != "": // the CLI puts its settings over its environment
		agent.EndpointAt(&setup, "api.anthropic.com", address)
	default:
		agent.Endpoint(&setup, r.process, "api.anthropic.com", endpointVariable)
	}

	args := agent.ArgsOf(r.process)
	mode, _ := agent.Flag(args, "--permission-mode")
	if _, skips := agent.Flag(args, "--dangerously-skip-permissions"); skips {
		mode = bypassMode
	}
	// The user can change it at any time, and each prompt records it. A resumed session's is an earlier run's.
	if s != nil && s.main.Mode != "" && s.main.LastAt.After(r.began()) {
		mode = s.main.Mode
	}
	if mode = cmp.Or(mode, defaultMode); mode != "" {
		setMode(&setup, mode)
	}
	return setup
}

func setMode(setup *board.Setup, mode string) {
	if mode == "default" || mode == "manual" {
		mode = ""
	}
	setup.Mode, setup.ApprovalsOff = board.Known(mode), mode == bypassMode
}

func resume(pass *agent.Pass, home, cwd, id string) *board.Command {
	return homes.Command(pass, home, cwd, "claude", "--resume", id)
}
