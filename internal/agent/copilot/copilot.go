// Package copilot reads the sessions of GitHub Copilot CLI.
//
// A lock in <home>/session-state/<id> ties a session to its process, which can
// hold several. events.jsonl beside it gives the state, the dialog and the tokens.
package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

const homeVariable = "COPILOT_HOME"

var homes = agent.Homes{Variable: homeVariable, Default: ".copilot"}

// Copilot is the reader for GitHub Copilot CLI.
type Copilot struct {
	memory memory
	past   library // of ended sessions, which is not cached

	// What the last Observe found, for Ended.
	homes   []string
	claimed map[string]bool
}

// memory is what the cache holds.
type memory struct {
	Homes      []string
	Registries agent.Documents[map[string]entry]
	Live       library
	Started    []proc.ID // those that have shown their message box
}

// New returns a reader that knows nothing yet.
func New() *Copilot { return &Copilot{} }

// Name implements agent.Agent.
func (*Copilot) Name() string { return "copilot" }

// Markers implements agent.Agent.
func (*Copilot) Markers() []string {
	return []string{homeVariable, pidVariable, sessionVariable, endpointVariable, modelVariable, allowAllVariable, "HOME"}
}

// Memory implements agent.Rememberer.
func (c *Copilot) Memory() any { return &c.memory }

// Observe implements agent.Agent.
func (c *Copilot) Observe(pass *agent.Pass) []agent.Observation {
	c.homes, c.claimed = homes.All(pass, &c.memory.Homes), map[string]bool{}
	var observations []agent.Observation
	for _, r := range c.runs(pass) {
		observations = append(observations, c.observeRun(pass, r)...)
	}
	c.memory.Registries.Sweep()
	c.memory.Live.sweep()
	c.memory.Started = slices.DeleteFunc(c.memory.Started, func(id proc.ID) bool { return pass.Procs.Get(id.PID) == nil })
	return observations
}

func (c *Copilot) observeRun(pass *agent.Pass, r *run) []agent.Observation {
	if len(r.sessions) == 0 {
		o := agent.Observation{Process: r.process}
		o.Cwd, o.StartedAt, o.Setup = r.process.Cwd(), r.process.StartedAt, setup(pass, r, new(events))
		if r.ambiguous {
			o.Linked(board.Ambiguous, "open sessions", "a session without a lock fits this process, and another does too")
		} else {
			o.Linked(board.Unlinked, "lock", "no session's lock names this process")
		}
		o.Signals = c.startup(pass, r.process)
		return []agent.Observation{o}
	}
	inFront := r.bringToFront(pass)
	var all []agent.Observation
	for i, s := range r.sessions {
		if c.claimed[s.id] = true; i > 0 && s.events.Phase == agent.Unstarted {
			continue
		}
		o := agent.Observation{Process: r.process, HeardAt: s.events.HeardAt}
		s.fill(pass, &o.Session)
		o.Cwd, o.StartedAt = cmp.Or(o.Cwd, r.process.Cwd()), cmp.Or(s.entry.OpenedAt, r.process.StartedAt)
		o.Model, o.Setup = cmp.Or(o.Model, modelOf(r.process)), setup(pass, r, s.events)
		if s.locked {
			o.Linked(board.Exact, "lock", "the session's inuse lock names this process")
		} else {
			o.Linked(board.Inferred, "open sessions", "it was resumed since this process began, and fits no other")
		}
		if s.readable {
			o.Signals = []agent.Signal{s.signal(pass)}
		}
		if s.readable && inFront {
			o.Handle = s.handle()
		}
		if i == 0 && (s.events.Empty() || s.events.PhaseAt.Before(r.process.StartedAt)) {
			if dialog := c.startup(pass, r.process); dialog != nil {
				o.Signals = dialog
			}
		}
		o.Finished = s.events.FinishedAfter(o.StartedAt)
		all = append(all, o)
	}
	agent.Share(pass, all)
	return all
}

// Ended implements agent.Historian.
func (c *Copilot) Ended(pass *agent.Pass, query agent.History) []agent.Observation {
	var observations []agent.Observation
	for _, home := range c.homes {
		for _, id := range pass.List(filepath.Join(home, sessionsFolder)) {
			if c.claimed[id] || !query.Wants(id) {
				continue
			}
			stamp, err := pass.Files.Stat(filepath.Join(home, sessionsFolder, id, eventsFile))
			if err != nil || stamp.ModTime().Before(query.Since) {
				continue
			}
			if s := c.past.read(pass, home, id); !s.events.Empty() {
				observations = append(observations, s.ended(pass, stamp.ModTime()))
			}
		}
	}
	c.past.sweep()
	return observations
}

func (s *session) ended(pass *agent.Pass, at time.Time) (o agent.Observation) {
	s.fill(pass, &o.Session)
	endAll(o.Subagents)
	o.Link, o.Setup.Home = board.Unlinked, homes.Fact(pass, nil, s.home)
	signal := agent.Signal{Source: "lock", State: board.Ended, Since: at, Saw: "no process has it open"}
	if len(locks(pass, s.dir)) > 0 && !s.events.Closed {
		signal.Reason, signal.Saw = board.Crashed, "it was left behind, and its process is gone"
	} else if s.events.Closed {
		signal.Source, signal.Reason, signal.Saw = "events", board.Exited, "they end with its shutdown"
	}
	o.Signals = []agent.Signal{signal}
	return o
}

func endAll(subagents []board.Subagent) {
	for i := range subagents {
		subagents[i].State, subagents[i].Outcome = board.Ended, cmp.Or(subagents[i].Outcome, board.Stopped)
		endAll(subagents[i].Subagents)
	}
}
