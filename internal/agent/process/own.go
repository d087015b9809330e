package process

import (
	"maps"
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
)

// Own is the user's account of an agent. For one of the table, only Paths counts.
type Own struct {
	Names, Paths, NotSessions, ResumeFlags, ResumeCommand, ApprovalsOff []string
}

func (o *Own) agent(name string) *Agent {
	a := &Agent{
		ID: name, Title: name,
		Identity: agent.Identity{Paths: o.Paths, Others: o.NotSessions, Verbose: true},
		Launch:   agent.Launch{Resumes: o.ResumeFlags, Resume: o.ResumeCommand, ApprovalsOff: o.ApprovalsOff},
	}
	// An id is no subcommand, whatever it is called.
	a.Identity.Valued = slices.DeleteFunc(slices.Clone(o.ResumeFlags), func(flag string) bool { return flag[0] != '-' })
	for _, program := range o.Names {
		a.Identity.Names = append(a.Identity.Names, proc.Program(program))
	}
	if len(o.Paths) > 0 {
		a.Identity.Common, a.Identity.Names = a.Identity.Names, nil
	}
	return a
}

// WithOwn adds the user's agents to the built-in ones, and their paths to those of the table.
func WithOwn(agents []agent.Agent, own map[string]Own) []agent.Agent {
	for _, name := range slices.Sorted(maps.Keys(own)) {
		account := own[name]
		if at := slices.IndexFunc(agents, func(a agent.Agent) bool { return a.Name() == name }); at < 0 {
			agents = append(agents, account.agent(name))
		} else if known, ok := agents[at].(*Agent); ok {
			known.Identity.Paths = slices.Concat(known.Identity.Paths, account.Paths)
		}
	}
	return agents
}
