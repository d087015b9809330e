package family

import (
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/text"
)

// Role is what a process is to one of the agents, whose workers have a variable that their launchers lack.
// Each command that a worker starts is its twin for a moment, and must not pass for a relaunch.
func Role(id *agent.Identity, workerVariable string, p *proc.Process) agent.Role {
	role := id.Role(p)
	if role == agent.Stranger || p.Marker(workerVariable) == "" {
		return role
	}
	isTwin := func(other *proc.Process) bool {
		return other != nil && other.Session == p.Session && other.Marker(workerVariable) != "" && slices.Equal(other.Args(), p.Args())
	}
	switch {
	case isTwin(p.Parent()):
		return agent.Stranger
	case role == agent.Helper && slices.ContainsFunc(p.Children(), isTwin):
		return agent.Session
	}
	return role
}

// NoteHomes tells doctor of each home, and of how many sessions run with it.
func NoteHomes(pass *agent.Pass, homes agent.Homes, all []string) {
	for _, home := range all {
		live := 0
		for _, member := range pass.Members {
			if member.Role == agent.Session && homes.Of(pass, member.Process) == home {
				live++
			}
		}
		pass.Looked(home, true, text.Count(live, "live session"))
	}
}
