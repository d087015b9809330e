// Package all is the list of the agents that flocktop knows.
package all

import (
	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/claude"
	"github.com/flocktop/flocktop/internal/agent/codex"
)

// Agents returns a new reader for each agent. The first that knows a process gets it.
func Agents() []agent.Agent {
	return []agent.Agent{
		claude.New(),
		codex.New(),
	}
}

// Names returns the agents' names.
func Names() []string {
	var names []string
	for _, a := range Agents() {
		names = append(names, a.Name())
	}
	return names
}
