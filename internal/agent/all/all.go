// Package all is the list of the agents that flocktop knows.
package all

import (
	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/claude"
	"github.com/flocktop/flocktop/internal/agent/codex"
	"github.com/flocktop/flocktop/internal/agent/copilot"
	"github.com/flocktop/flocktop/internal/agent/cursor"
	"github.com/flocktop/flocktop/internal/agent/gemini"
	"github.com/flocktop/flocktop/internal/agent/grok"
	"github.com/flocktop/flocktop/internal/agent/hermes"
	"github.com/flocktop/flocktop/internal/agent/kimi"
	"github.com/flocktop/flocktop/internal/agent/localmodel"
	"github.com/flocktop/flocktop/internal/agent/opencode"
	"github.com/flocktop/flocktop/internal/agent/pi"
	"github.com/flocktop/flocktop/internal/agent/process"
	"github.com/flocktop/flocktop/internal/agent/qwen"
)

// Agents returns a new reader for each agent. The first that knows a process gets it.
func Agents() []agent.Agent {
	agents := []agent.Agent{
		claude.New(),
		codex.New(),
		grok.New(),
		copilot.New(),
		cursor.New(),
		kimi.New(),
		hermes.New(),
		opencode.New(),
		pi.New(),
		gemini.New(),
		qwen.New(),
	}
	for _, a := range process.Table() {
		agents = append(agents, a)
	}
	return append(agents, localmodel.Ollama(), localmodel.LlamaCpp())
}

// Names returns the agents' names.
func Names() []string {
	var names []string
	for _, a := range Agents() {
		names = append(names, a.Name())
	}
	return names
}
