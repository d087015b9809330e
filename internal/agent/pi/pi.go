// Package pi reads Pi's sessions.
//
// Pi asks no permission, so its transcript alone gives the state. The link is
// the hard part: Pi wipes its arguments, holds no file open and writes no pid.
package pi

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
)

const (
	childVariable    = "PI_CODING_AGENT"
	sessionVariable  = "PI_SESSION_ID" // since 0.82
	fileVariable     = "PI_SESSION_FILE"
	sessionsVariable = "PI_CODING_AGENT_SESSION_DIR"
)

var (
	homes    = agent.Homes{Variable: "PI_CODING_AGENT_DIR", Default: ".pi/agent"}
	identity = agent.Identity{
		Common: []string{"pi"},
		Titles: []string{"pi", "pi-rpc"},
		Paths:  []string{"/@earendil-works/pi-coding-agent/dist/", "/@mariozechner/pi-coding-agent/dist/"},
		Others: []string{"install", "remove", "uninstall", "update", "list", "config", "--list-models", "--export"},
		Valued: []string{"--provider", "--model", "--session", "--session-dir", "-p", "--print"},
	}
)

// Pi is the reader for Pi.
type Pi struct {
	memory memory
	past   agent.Logs[*transcript] // of ended sessions, which are not cached
	models agent.Documents[models]

	// What the last Observe found, for Ended.
	homes   []string
	clients []*client
}

// memory is what the cache holds.
type memory struct {
	Homes       []string
	Folders     []string // of sessions, outside any home
	Transcripts agent.Logs[*transcript]
	Pairs       agent.Pairs
	Told        []told // by a command of each process, the latest
	Had         []told // every session that each process was linked to
}

// New returns a reader that knows nothing yet.
func New() *Pi { return &Pi{} }

// Name implements agent.Agent.
func (*Pi) Name() string { return "pi" }

// Card implements agent.Carded.
func (*Pi) Card() agent.Card {
	return agent.Card{Title: "Pi", Level: agent.Full, RanAgainst: "1.10.0", Home: "`~/.pi/agent` (`PI_CODING_AGENT_DIR`)"}
}

// Markers implements agent.Agent.
func (*Pi) Markers() []string {
	return []string{homes.Variable, childVariable, sessionVariable, fileVariable, sessionsVariable, "HOME"}
}

// Memory implements agent.Rememberer.
func (c *Pi) Memory() any { return &c.memory }

// Clues implements agent.Clued.
func (*Pi) Clues() []string { return identity.Clues() }

// Role implements agent.Agent.
func (*Pi) Role(p *proc.Process) agent.Role {
	role := identity.Role(p)
	if role != agent.Stranger && strings.HasPrefix(proc.Program(p.Exe()), "python") {
		return agent.Stranger // a Python program that took the name
	}
	if role != agent.Stranger || p.Name != "pi" && p.Name != "pi.exe" || p.Exe() == "" {
		return role
	}
	// The single-file build has its package's description beside it.
	description, _ := files.Read(filepath.Join(filepath.Dir(p.Exe()), "package.json"))
	if !bytes.Contains(description, []byte(`/pi-coding-agent"`)) {
		return agent.Stranger
	}
	standalone := identity
	standalone.Names = identity.Common
	return standalone.Role(p)
}

// Mark implements agent.Marker.
func (*Pi) Mark(p *proc.Process) agent.Mark {
	switch {
	case p.Marker(childVariable) == "":
		return agent.Mark{}
	case p.Marker(sessionVariable) != "":
		return agent.Mark{Source: sessionVariable, Session: p.Marker(sessionVariable)}
	}
	return agent.Mark{Source: childVariable}
}

// Observe implements agent.Agent.
func (c *Pi) Observe(pass *agent.Pass) []agent.Observation {
	c.homes, c.clients = homes.All(pass, &c.memory.Homes), nil
	groups := map[string][]*client{}
	for _, member := range pass.Members {
		if member.Role == agent.Session {
			cl := c.newClient(pass, member.Process)
			key := cl.folder + "\x00" + cl.Cwd()
			c.clients, groups[key] = append(c.clients, cl), append(groups[key], cl)
		}
	}
	gone := func(t told) bool {
		return !slices.ContainsFunc(c.clients, func(cl *client) bool { return cl.ID == t.Process })
	}
	c.memory.Told, c.memory.Had = slices.DeleteFunc(c.memory.Told, gone), slices.DeleteFunc(c.memory.Had, gone)
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		c.link(pass, groups[key])
	}
	var observations []agent.Observation
	for _, cl := range c.clients {
		observations = append(observations, c.observe(pass, cl))
		if s := cl.session; s != nil && s.written.After(cl.StartedAt) && !slices.Contains(c.memory.Had, told{cl.ID, s.path}) {
			c.memory.Had = append(c.memory.Had, told{cl.ID, s.path})
		}
	}
	for _, home := range c.homes {
		pass.Looked(home, true, "its sessions are read while it runs, and when ended ones are asked for")
	}
	c.memory.Transcripts.Sweep()
	c.memory.Pairs.Sweep()
	c.models.Sweep()
	return observations
}
