// Package opencode reads OpenCode's sessions.
//
// They are all in one SQLite database, which names no process and no dialog.
// The log tells which run works on a session and when it asks for permission,
// and the pane's title tells which session is on show.
package opencode

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

const (
	pidVariable      = "OPENCODE_PID"
	databaseVariable = "OPENCODE_DB"
	configVariable   = "OPENCODE_CONFIG"
)

var (
	homes    = agent.Homes{Variable: "XDG_DATA_HOME", Default: ".local/share/opencode", Below: "opencode"}
	identity = agent.Identity{
		Names:   []string{"opencode", "opencode-cli"},
		Paths:   []string{"/opencode-ai/bin/"},
		Servers: []string{"serve", "web"},
		Others: []string{
			"completion", "mcp", "debug", "providers", "auth", "agent", "upgrade", "uninstall", "models",
			"stats", "export", "import", "github", "session", "plugin", "plug", "db",
			"x", // the Bun within it, running a language server or a formatter
		},
		Valued: []string{"-s", "--session", "-m", "--model", "--agent", "--prompt", "--port", "--hostname", "--log-level"},
	}
)

// OpenCode is the reader for OpenCode.
type OpenCode struct {
	memory   memory
	settings agent.Documents[settings]

	// What the last Observe found, for Ended.
	homes []string
	alive map[string]bool
}

// memory is what the cache holds.
type memory struct {
	Homes  []string
	Stores map[string]*store // those in use, by the path of the database
	Pairs  agent.Pairs
}

// New returns a reader that knows nothing yet.
func New() *OpenCode { return &OpenCode{} }

// Name implements agent.Agent.
func (*OpenCode) Name() string { return "opencode" }

// Card implements agent.Carded.
func (*OpenCode) Card() agent.Card {
	return agent.Card{Title: "OpenCode", Level: agent.Full, RanAgainst: "1.19.5", Home: "`~/.local/share/opencode` (`XDG_DATA_HOME`, `OPENCODE_DB`)"}
}

// Markers implements agent.Agent.
func (*OpenCode) Markers() []string {
	return []string{homes.Variable, pidVariable, databaseVariable, configVariable, bunVariable, "XDG_CONFIG_HOME", "HOME"}
}

// bunVariable makes OpenCode's executable act as plain Bun, as it does to run its tooling.
const bunVariable = "BUN_BE_BUN"

// Clues implements agent.Clued.
func (*OpenCode) Clues() []string { return identity.Clues() }

// Role implements agent.Agent.
func (*OpenCode) Role(p *proc.Process) agent.Role {
	role := identity.Role(p)
	if role != agent.Stranger && p.Marker(bunVariable) != "" {
		return agent.Stranger
	}
	return role
}

// Memory implements agent.Rememberer.
func (c *OpenCode) Memory() any { return &c.memory }

// Mark implements agent.Marker.
func (*OpenCode) Mark(p *proc.Process) agent.Mark {
	if pid, _ := strconv.Atoi(p.Marker(pidVariable)); pid > 0 && pid != p.PID {
		return agent.Mark{Source: pidVariable, PID: pid}
	}
	return agent.Mark{}
}

// Observe implements agent.Agent.
func (c *OpenCode) Observe(pass *agent.Pass) []agent.Observation {
	c.homes, c.alive = homes.All(pass, &c.memory.Homes), map[string]bool{}
	clients, stores := map[string][]*client{}, map[string]*store{}
	for _, member := range pass.Members {
		if member.Role != agent.Helper {
			home := homes.Of(pass, member.Process)
			path := databaseOf(pass, member.Process, home)
			stores[path] = cmp.Or(stores[path], c.memory.Stores[path], new(store))
			stores[path].home, stores[path].file.Path = home, path
			clients[path] = append(clients[path], newClient(pass, member))
		}
	}
	c.memory.Stores = stores
	var observations []agent.Observation
	for _, path := range slices.Sorted(maps.Keys(stores)) {
		observations = append(observations, c.observeStore(pass, stores[path], clients[path])...)
	}
	for _, home := range c.homes {
		pass.Looked(home, true, "its database is read while it runs, and for ended sessions")
	}
	c.memory.Pairs.Sweep()
	c.settings.Sweep()
	return observations
}

func (c *OpenCode) observeStore(pass *agent.Pass, st *store, clients []*client) (observations []agent.Observation) {
	st.clients = clients
	st.refresh(pass, clients)
	clients = slices.DeleteFunc(slices.Clone(clients), func(cl *client) bool { return cl.serves })
	st.link(pass, clients, &c.memory.Pairs)
	for _, cl := range clients {
		o := agent.Observation{Process: cl.Process, PrivatePorts: true}
		o.Cwd, o.StartedAt = cl.Cwd(), cl.StartedAt
		o.Linked(cl.link, cl.by, cl.why)
		if s := cl.session; s != nil {
			c.alive[s.id] = true
			st.fill(pass, s, &o)
			st.observe(pass, cl, s, &o)
		} else if cl.link == board.Unlinked && !st.broken {
			o.Signals = []agent.Signal{{Source: "database", Saw: "no session is open", State: board.Idle, Since: cl.StartedAt}}
			o.Handle.Box = box()
		}
		c.setUp(pass, st, cl, &o)
		observations = append(observations, o)
	}
	for _, s := range st.sessions {
		if host := st.runner(s); host != nil && !c.alive[s.id] && (s.Active() || host.serves && pass.Now.Sub(s.LastAt) < servedFor) {
			c.alive[s.id] = true
			hosted := st.observeHosted(pass, host, s)
			// To stop the session that its terminal shows would end this one too.
			if at := slices.Index(clients, host); at >= 0 && !has(hosted.Signals, board.Idle) {
				observations[at].Hosted, observations[at].Server = true, host.Process
			}
			observations = append(observations, hosted)
		}
	}
	st.pace(pass, observations)
	return observations
}

// servedFor is how long a server's session stays on the board after its last turn. Nothing tells when its window closes.
const servedFor = time.Hour

// observeHosted is for a session that no terminal shows: a server's, or one that works on after its user has turned to another.
func (st *store) observeHosted(pass *agent.Pass, host *client, s *session) agent.Observation {
	o := agent.Observation{Hosted: true, Server: host.Process}
	o.Linked(board.Inferred, "log", "it was last prompted by the run that began with pid "+strconv.Itoa(host.PID))
	st.fill(pass, s, &o)
	o.Signals, _ = st.signals(pass, nil, s)
	o.Finished = s.FinishedAfter(host.StartedAt)
	return o
}
