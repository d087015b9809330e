// Package cursor reads the sessions of Cursor's command-line agent.
package cursor

import (
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/stored"
	"github.com/flocktop/flocktop/internal/proc"
)

const childVariable = "CURSOR_AGENT"

var (
	homes    = agent.Homes{Variable: "CURSOR_CONFIG_DIR", Default: ".cursor"}
	identity = agent.Identity{
		Names: []string{"cursor-agent"}, Common: []string{"agent"},
		Paths: []string{
			"/cursor-agent/versions/*/index.js$", "/cursor-agent/versions/*/node$", "/cursor-agent/versions/*/cursor-agent$",
			"/Caskroom/cursor-cli/", "/nix/store/*-cursor-cli-",
		},
		Servers: []string{"worker-server", "worker"},
		Others:  strings.Fields("status whoami ls mcp login logout about models update create-chat generate-rule rule help --list-models"),
		Valued:  strings.Fields("--api-key -H --header --output-format --resume --model --mode --workspace --sandbox -w --worktree --worktree-base"),
	}
	launch = agent.Launch{
		Resumes: []string{"--resume"}, IsID: agent.LooksLikeID, Resume: []string{"cursor-agent", "--resume"},
		ApprovalsOff: []string{"--force", "-f", "--yolo"},
	}
)

// Cursor implements agent.Agent.
type Cursor struct {
	reader stored.Reader
	memory struct {
		stored.Memory
		Store store
	}
}

// New returns a reader.
func New() *Cursor {
	c := new(Cursor)
	c.reader = stored.Reader{Identity: &identity, Launch: &launch, Homes: homes, Store: &c.memory.Store, Memory: &c.memory.Memory}
	return c
}

// Program implements agent.Starter.
func (*Cursor) Program() string { return identity.Names[0] }

// Name implements agent.Agent.
func (*Cursor) Name() string { return "cursor" }

// Card implements agent.Carded.
func (*Cursor) Card() agent.Card {
	return agent.Card{Title: "Cursor", Level: agent.StoreRead, Home: "`~/.cursor` (`CURSOR_CONFIG_DIR`)"}
}

// Markers implements agent.Agent.
func (*Cursor) Markers() []string { return []string{"HOME", homes.Variable, childVariable} }

// Memory implements agent.Rememberer.
func (c *Cursor) Memory() any { return &c.memory }

// Clues implements agent.Clued.
func (*Cursor) Clues() []string { return identity.Clues() }

// Role implements agent.Agent.
func (*Cursor) Role(p *proc.Process) agent.Role { return identity.OwnRole(p) }

// Observe implements agent.Agent.
func (c *Cursor) Observe(pass *agent.Pass) []agent.Observation {
	defer c.memory.Store.sweep()
	return c.reader.Observe(pass, pass.Members)
}

// Ended implements agent.Historian.
func (c *Cursor) Ended(pass *agent.Pass, query agent.History) []agent.Observation {
	return c.reader.Ended(pass, query)
}

// Mark implements agent.Marker.
func (*Cursor) Mark(p *proc.Process) agent.Mark {
	if p.Marker(childVariable) == "" {
		return agent.Mark{}
	}
	return agent.Mark{Source: childVariable, AppMarksToo: true}
}
