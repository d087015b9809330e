// Package grok reads the sessions of Grok CLI.
//
// A registry, <home>/active_sessions.json, ties a process to the session that it
// opened last. In that session's folder, events.jsonl gives the state,
// updates.jsonl the conversation, and usage.json the tokens.
package grok

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

const homeVariable = "GROK_HOME"

var homes = agent.Homes{Variable: homeVariable, Default: ".grok"}

// Grok is the reader for Grok CLI.
type Grok struct {
	memory   memory
	past     library // of ended sessions, which is not cached
	settings map[string]*settings

	// What the last Observe found, for Ended.
	homes   []string
	claimed map[string]bool
	endings map[string]board.Reason
}

// memory is what the cache holds.
type memory struct {
	Homes      []string
	Registries agent.Documents[[]entry]
	Live       library
}

// New returns a reader that knows nothing yet.
func New() *Grok { return &Grok{memory: memory{Live: library{watched: true}}} }

// Name implements agent.Agent.
func (*Grok) Name() string { return "grok" }

// Markers implements agent.Agent.
func (*Grok) Markers() []string {
	return append([]string{homeVariable, sessionVariable, "HOME"}, endpointVariables...)
}

// Memory implements agent.Rememberer.
func (g *Grok) Memory() any { return &g.memory }

// Observe implements agent.Agent.
func (g *Grok) Observe(pass *agent.Pass) []agent.Observation {
	g.homes = homes.All(pass, &g.memory.Homes)
	g.claimed, g.endings = map[string]bool{}, map[string]board.Reason{}
	var observations []agent.Observation
	for _, r := range g.runs(pass) {
		observations = append(observations, g.observeRun(pass, r)...)
	}
	g.memory.Registries.Sweep()
	g.memory.Live.sweep()
	return observations
}

// observeRun returns the session that a process opened last, and those others of its own that have gone on since.
func (g *Grok) observeRun(pass *agent.Pass, r *run) []agent.Observation {
	held := g.held(pass, r.process)
	if r.ID == "" && len(held) > 0 { // a headless run is in no registry
		r.dir = held[len(held)-1]
		r.ID, r.OpenedAt = filepath.Base(r.dir), r.process.StartedAt
	}
	if r.ID == "" {
		o := agent.Observation{Process: r.process}
		o.Cwd, o.StartedAt, o.Setup = r.process.Cwd(), r.process.StartedAt, g.setup(pass, r, &session{})
		o.Linked(board.Unlinked, "registry", "no session names this process")
		screen, _ := pass.Screen(r.process, agent.Loosely)
		o.Signals = agent.StartupDialog(screen, r.process, "Do you trust the contents of this directory?")
		return []agent.Observation{o}
	}
	all := []agent.Observation{g.observe(pass, r, r.dir)}
	for _, dir := range held {
		if filepath.Base(dir) == r.ID {
			continue
		}
		if o := g.observe(pass, r, dir); isBusy(&o) || o.LastActive.After(r.OpenedAt) {
			all = append(all, o)
		} else {
			g.endings[o.ID] = board.Replaced
		}
	}
	for i := range all {
		if g.claimed[all[i].ID] = true; i > 0 && asks(&all[i]) != "" && asks(&all[i]) == asks(&all[0]) {
			all[0].Handle.Dialog = nil // the screen cannot tell whose it shows
		}
	}
	agent.Share(pass, all)
	return all
}

func (g *Grok) observe(pass *agent.Pass, r *run, dir string) agent.Observation {
	s := g.memory.Live.read(pass, dir)
	s.readChildren(pass, &g.memory.Live, r.process.StartedAt, 0)
	o := agent.Observation{Process: r.process, OpenedAt: r.process.StartedAt, HeardAt: s.heardAt()}
	o.Cwd = r.Cwd
	s.fill(pass, r.home, &o.Session)
	o.StartedAt, o.Version, o.Setup = r.process.StartedAt, versionOf(r.process), g.setup(pass, r, s)
	if o.ID == r.ID && r.registered {
		o.StartedAt = r.OpenedAt
		o.Linked(board.Exact, "registry", "active_sessions.json names this process")
	} else {
		o.Linked(board.Exact, "open file", "this process has the session's events.jsonl open")
	}
	if s.events == nil {
		return o
	}
	signal, asking := s.signal(pass, r.process.StartedAt)
	o.Signals, o.Handle = []agent.Signal{signal}, s.handle(asking, signal.Since)
	if s.events.Phase == agent.Done && s.events.PhaseAt.After(r.process.StartedAt) {
		o.Finished = s.events.PhaseAt
	}
	return o
}

// held returns the folders of the sessions that a process has loaded, oldest first, without their subagents'.
func (g *Grok) held(pass *agent.Pass, p *proc.Process) (dirs []string) {
	open, _ := p.Files() // the registry must do where they cannot be listed
	for _, path := range open {
		if dir := filepath.Dir(path); filepath.Base(path) == eventsFile && filepath.Base(filepath.Dir(filepath.Dir(dir))) == "sessions" {
			if summary := g.memory.Live.summary(pass, dir); summary != nil && !summary.isSubagent() && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	slices.Sort(dirs) // ids begin with the time
	return dirs
}

func isBusy(o *agent.Observation) bool {
	return slices.ContainsFunc(o.Signals, func(s agent.Signal) bool {
		return s.State != board.Idle && s.Reason != board.Error || s.Reason == board.Background
	})
}

func asks(o *agent.Observation) string {
	if len(o.Signals) == 0 || o.Signals[0].Prompt == nil {
		return ""
	}
	return o.Signals[0].Prompt.Text
}

// Ended implements agent.Historian.
func (g *Grok) Ended(pass *agent.Pass, query agent.History) []agent.Observation {
	var observations []agent.Observation
	for _, home := range g.homes {
		for _, project := range projects(pass, home) {
			for _, id := range pass.List(project) {
				if !agent.LooksLikeID(id) || g.claimed[id] || !query.Wants(id) {
					continue
				}
				if o, ok := g.ended(pass, home, filepath.Join(project, id), query.Since); ok {
					observations = append(observations, o)
				}
			}
		}
	}
	g.past.sweep()
	return observations
}

func (g *Grok) ended(pass *agent.Pass, home, dir string, since time.Time) (o agent.Observation, ok bool) {
	stamp, err := pass.Files.Stat(filepath.Join(dir, updatesFile))
	if err != nil || stamp.ModTime().Before(since) || g.past.summary(pass, dir).isSubagent() {
		return o, false
	}
	s := g.past.read(pass, dir)
	s.readChildren(pass, &g.past, pass.Now, 0)
	s.fill(pass, home, &o.Session)
	o.Link, o.Setup.Home = board.Unlinked, homes.Fact(pass, nil, home)
	signal := agent.Signal{Source: "registry", State: board.Ended, Reason: g.endings[o.ID], Since: stamp.ModTime(), Saw: "no process has it open"}
	switch signal.Reason {
	case board.Crashed:
		signal.Saw = "its entry was left behind, and its process is gone"
	case board.Replaced:
		signal.Saw = "its process has opened another session, and this one has rested since"
	}
	o.Signals = []agent.Signal{signal}
	return o, !s.updates.Empty()
}
