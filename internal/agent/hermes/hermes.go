// Package hermes reads the sessions of Hermes Agent from its SQLite database, of which each profile has one.
package hermes

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/stored"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
)

const (
	database = "state.db"
	profiles = "profiles"
)

var (
	homes    = agent.Homes{Variable: "HERMES_HOME", Default: ".hermes", OnWindows: "AppData/Local/hermes"}
	identity = agent.Identity{
		// hermes is also a JavaScript engine, a relayer and more.
		Names: []string{"hermes-agent", "hermes_cli"}, Common: []string{"hermes"}, Titles: []string{"hermes"},
		Telltales: []string{"chat", "gateway", "--tui", "--yolo", "--resume"}, Paths: []string{"hermes-agent*/hermes$"},
		Sessions: []string{"", "chat", "acp"}, Servers: []string{"gateway", "serve", "dashboard"}, Verbose: true,
		Valued: strings.Fields("-p --profile -r --resume -c --continue --in -z -q --query -m --model --provider -s --skills -t --toolsets --usage-file"),
	}
	launch = agent.Launch{
		Resumes: []string{"-r", "--resume"}, IsID: agent.Shaped(`[0-9]{8}_[0-9]{6}_\w+|[0-9a-f-]{36}`), Resume: []string{"hermes", "--resume"},
		ApprovalsOff: []string{"--yolo"},
	}
)

// Hermes implements agent.Agent.
type Hermes struct {
	reader stored.Reader
	memory stored.Memory
	store  store
}

// New returns a reader.
func New() *Hermes {
	h := new(Hermes)
	h.reader = stored.Reader{Identity: &identity, Launch: &launch, Homes: homes, HomeOf: homeOf, Store: &h.store, Memory: &h.memory}
	return h
}

// Name implements agent.Agent.
func (*Hermes) Name() string { return "hermes" }

// Card implements agent.Carded.
func (*Hermes) Card() agent.Card {
	return agent.Card{Title: "Hermes", Level: agent.StoreRead, Home: "`~/.hermes` (`HERMES_HOME`, `--profile`)"}
}

// Markers implements agent.Agent.
func (*Hermes) Markers() []string { return []string{"HOME", homes.Variable} }

// Memory implements agent.Rememberer.
func (h *Hermes) Memory() any { return &h.memory }

// Clues implements agent.Clued.
func (*Hermes) Clues() []string { return identity.Clues() }

// Role implements agent.Agent. Once it has wiped its arguments, only the lack of a terminal tells a gateway from a chat.
func (*Hermes) Role(p *proc.Process) agent.Role {
	role := identity.OwnRole(p)
	if role == agent.Session && p.TTY == "" && identity.Retitled(p) {
		return agent.Shared
	}
	return role
}

// Observe implements agent.Agent.
func (h *Hermes) Observe(pass *agent.Pass) []agent.Observation {
	return h.reader.Observe(pass, pass.Members)
}

// Ended implements agent.Historian.
func (h *Hermes) Ended(pass *agent.Pass, query agent.History) []agent.Observation {
	return h.reader.Ended(pass, query)
}

// homeOf trusts the database that a process holds open, and else picks a profile as Hermes does.
func homeOf(pass *agent.Pass, p *proc.Process) string {
	open, _ := p.Files()
	if at := slices.IndexFunc(open, func(path string) bool { return filepath.Base(path) == database }); at >= 0 {
		return filepath.Dir(open[at])
	}
	home := homes.Of(pass, p)
	root, inProfile := home, filepath.Base(filepath.Dir(home)) == profiles
	if inProfile {
		root = filepath.Dir(filepath.Dir(home))
	}
	args, _ := identity.Match(p)
	name, _ := agent.Flag(args, "-p", "--profile")
	if name == "" && inProfile {
		return home
	}
	if sticky := filepath.Join(root, "active_profile"); name == "" && pass.Files.Exists(sticky) {
		content, _ := files.Read(sticky)
		name = strings.TrimSpace(string(content))
	}
	if name == "default" || !filepath.IsLocal(name) {
		return root
	}
	return filepath.Join(root, profiles, name)
}
