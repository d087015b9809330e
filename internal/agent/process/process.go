// Package process is the reader for the agents that are known by their process alone: those
// of its table, and the user's own. It opens none of their files.
package process

import (
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// Agent is one row of the table.
type Agent struct {
	ID    string // its name on the board
	Title string
	// Ran is the version that was really started, if any.
	Ran string

	Identity agent.Identity
	Launch   agent.Launch
	// Reopen brings back the last session in a folder, for an agent whose sessions have no ids.
	Reopen []string

	// Marker is the variable, or NAME=value pair, that its children carry.
	Marker string
	// AppMarksToo means that its desktop app, which is not on the board, sets Marker as well.
	AppMarksToo bool
}

// Name implements agent.Agent.
func (a *Agent) Name() string { return a.ID }

// Program implements agent.Starter.
func (a *Agent) Program() string {
	for _, name := range slices.Concat(a.Launch.Resume, a.Reopen, a.Identity.Names, a.Identity.Common) {
		if !strings.HasSuffix(name, "*") {
			return name
		}
	}
	return ""
}

// Card implements agent.Carded.
func (a *Agent) Card() agent.Card {
	return agent.Card{Title: a.Title, Level: agent.ByProcess, RanAgainst: a.Ran}
}

// Markers implements agent.Agent.
func (a *Agent) Markers() []string {
	if variable, _, _ := strings.Cut(a.Marker, "="); variable != "" {
		return []string{variable}
	}
	return nil
}

// Clues implements agent.Clued.
func (a *Agent) Clues() []string { return a.Identity.Clues() }

// Role implements agent.Agent.
func (a *Agent) Role(p *proc.Process) agent.Role { return a.Identity.OwnRole(p) }

// Observe implements agent.Agent.
func (a *Agent) Observe(pass *agent.Pass) []agent.Observation {
	var seen []agent.Observation
	for _, member := range pass.Members {
		if member.Role == agent.Session {
			seen = append(seen, a.observe(pass, member.Process))
		}
	}
	return seen
}

func (a *Agent) observe(pass *agent.Pass, p *proc.Process) agent.Observation {
	o := agent.Observation{Process: p, Session: board.Session{Cwd: p.Cwd(), StartedAt: p.StartedAt}}
	args, _ := a.Identity.Match(p)
	a.Launch.FillMode(&o.Setup, args)
	if o.ID = pass.Hooked(p); o.ID != "" {
		o.Linked(board.Exact, "hook", "this process ran the session's hook")
	} else if o.ID = a.Launch.SessionID(args); o.ID != "" {
		o.Linked(board.Inferred, "command line", "it was started to resume this session")
	} else {
		o.Linked(board.Unlinked, "command line", "it names no session, and this agent's store is not read")
	}
	resume := a.Launch.ResumeArgs(o.ID)
	if resume == nil {
		resume = slices.Clone(a.Reopen)
	}
	if resume != nil {
		o.Resume = &agent.Command{Args: resume, Dir: o.Cwd}
	}
	return o
}

// Mark implements agent.Marker.
func (a *Agent) Mark(p *proc.Process) agent.Mark {
	variable, want, valued := strings.Cut(a.Marker, "=")
	if variable == "" || p.Marker(variable) == "" || valued && p.Marker(variable) != want {
		return agent.Mark{}
	}
	return agent.Mark{Source: a.Marker, AppMarksToo: a.AppMarksToo}
}
