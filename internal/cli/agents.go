package cli

import (
	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/agent/process"
	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/wire"
)

// agentKinds tells the settings which keys each built-in agent takes.
func agentKinds() map[string]config.AgentKind {
	kinds := map[string]config.AgentKind{}
	for _, a := range all.Agents() {
		kinds[a.Name()] = config.HasStore
		if carded, ok := a.(agent.Carded); ok && carded.Card().Level == agent.ByProcess {
			kinds[a.Name()] = config.ByProcess
		} else if ok && carded.Card().Level == agent.LocalModel {
			kinds[a.Name()] = config.Fixed
		}
	}
	return kinds
}

// agents returns the built-in agents, and then the user's own.
func (s *setup) agents() []agent.Agent {
	own := map[string]process.Own{}
	for name, a := range s.config.Agents {
		own[name] = process.Own{
			Names: a.Names, Paths: a.Paths, NotSessions: a.NotSessions,
			ResumeFlags: a.ResumeFlags, ResumeCommand: a.ResumeCommand, ApprovalsOff: a.ApprovalsOff,
		}
	}
	return process.WithOwn(all.Agents(), own)
}

// agentNames is for completion, where a mistake in the settings only costs the user's own.
func (env *Env) agentNames() []string {
	s, _ := env.setup()
	var names []string
	for _, a := range s.agents() {
		names = append(names, a.Name())
	}
	return names
}

func ringAgents() map[string]wire.RingAgent {
	agents := map[string]wire.RingAgent{}
	for _, a := range all.Agents() {
		if carded, ok := a.(agent.Carded); ok {
			agents[a.Name()] = wire.RingAgent(carded.Card().InRiNG)
		}
	}
	return agents
}
