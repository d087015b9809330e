// Package kimi reads the sessions of Kimi Code, and of Kimi CLI, the Python program that it replaced.
package kimi

import (
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/stored"
	"github.com/flocktop/flocktop/internal/proc"
)

var (
	homes       = agent.Homes{Variable: "KIMI_CODE_HOME", Default: ".kimi-code"}
	legacyHomes = agent.Homes{Variable: "KIMI_SHARE_DIR", Default: ".kimi"}
	identity    = agent.Identity{
		Names: []string{"kimi", "kimi-code", "kimi-cli"}, Titles: []string{"kimi-code", "kimi code"},
		Paths:   []string{"/@moonshot-ai/kimi-code/dist/main.mjs$"},
		Servers: strings.Fields("web server rc remote vis"), Sessions: []string{"", "acp"},
		Valued: strings.Fields("-S --session -m --model -p --prompt --output-format --skills-dir --agent --agent-file --add-dir -w --work-dir"),
	}
	launch = agent.Launch{
		Resumes: []string{"-S", "--session"}, IsID: agent.Shaped(`(session_)?[0-9a-f-]{36}`), Resume: []string{"kimi", "--session"},
	}
)

// Kimi implements agent.Agent.
type Kimi struct {
	reader, legacy stored.Reader
	memory         struct {
		Links, LegacyLinks stored.Memory
		Store              store
		LegacyStore        legacyStore
	}
}

// New returns a reader.
func New() *Kimi {
	k := new(Kimi)
	k.reader = stored.Reader{Identity: &identity, Launch: &launch, Homes: homes, Store: &k.memory.Store, Memory: &k.memory.Links}
	k.legacy = stored.Reader{Identity: &identity, Launch: &launch, Homes: legacyHomes, Store: &k.memory.LegacyStore, Memory: &k.memory.LegacyLinks}
	return k
}

// Name implements agent.Agent.
func (*Kimi) Name() string { return "kimi" }

// Card implements agent.Carded.
func (*Kimi) Card() agent.Card {
	return agent.Card{Title: "Kimi Code", Level: agent.StoreRead, RanAgainst: "2.1.0", Home: "`~/.kimi-code` (`KIMI_CODE_HOME`)"}
}

// Markers implements agent.Agent.
func (*Kimi) Markers() []string { return []string{"HOME", homes.Variable, legacyHomes.Variable} }

// Memory implements agent.Rememberer.
func (k *Kimi) Memory() any { return &k.memory }

// Clues implements agent.Clued.
func (*Kimi) Clues() []string { return identity.Clues() }

// Role implements agent.Agent.
func (*Kimi) Role(p *proc.Process) agent.Role { return identity.OwnRole(p) }

func isLegacy(m agent.Member) bool {
	return m.Name == "Kimi Code" || strings.HasPrefix(proc.Program(m.Exe()), "python")
}

// Observe implements agent.Agent.
func (k *Kimi) Observe(pass *agent.Pass) []agent.Observation {
	defer k.memory.Store.sweep()
	defer k.memory.LegacyStore.Wires.Sweep()
	current := slices.DeleteFunc(slices.Clone(pass.Members), isLegacy)
	legacy := slices.DeleteFunc(slices.Clone(pass.Members), func(m agent.Member) bool { return !isLegacy(m) })
	return append(k.reader.Observe(pass, current), k.legacy.Observe(pass, legacy)...)
}

// Ended implements agent.Historian. Kimi CLI's sessions do not record their folder, so they are listed only while they run.
func (k *Kimi) Ended(pass *agent.Pass, query agent.History) []agent.Observation {
	return k.reader.Ended(pass, query)
}
