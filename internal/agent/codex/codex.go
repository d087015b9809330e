// Package codex reads Codex's sessions, which it calls threads.
//
// A thread lives while a process holds its lock file open. That owner is the
// terminal client itself, or a daemon that many clients share. The daemon's
// socket gives the exact state and the link to a client. Without it, the pane's
// title tells of approvals, which the rollout never records.
package codex

import (
	"path/filepath"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lean"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/text"
)

const (
	homeVariable    = "CODEX_HOME"
	threadVariable  = "CODEX_THREAD_ID"
	sessionVariable = "CODEX_SESSION_ID"
)

var homes = agent.Homes{Variable: homeVariable, Default: ".codex"}

// Codex is the reader for Codex.
type Codex struct {
	memory   memory
	past     agent.Logs[*rollout] // of ended threads, which are not cached
	whole    map[string]*wholeFile
	names    agent.Logs[*nameIndex]
	daemons  map[proc.ID]*daemon
	settings map[string]*settings // by home

	// What the last Observe found, for Ended.
	homes []string
	alive map[string]bool
	blind bool // some process's open files could not be read
}

// memory is what the cache holds.
type memory struct {
	Homes    []string
	Rollouts agent.Logs[*rollout]
	// Shown is the thread that each client had last, for when nothing else tells.
	Shown []shown
	// Replaced is when each thread was left for a new one.
	Replaced map[string]time.Time
	Accounts map[string]*account // by home
}

type shown struct {
	Client proc.ID
	Thread string
}

// New returns a reader that knows nothing yet.
func New() *Codex { return &Codex{settings: map[string]*settings{}} }

// Name implements agent.Agent.
func (*Codex) Name() string { return "codex" }

// Markers implements agent.Agent.
func (*Codex) Markers() []string {
	return []string{homeVariable, threadVariable, sessionVariable, endpointVariable, "HOME"}
}

// Memory implements agent.Rememberer.
func (c *Codex) Memory() any { return &c.memory }

// Close hangs up on every daemon.
func (c *Codex) Close() error {
	for _, d := range c.daemons {
		d.hangUp()
	}
	return nil
}

// Observe implements agent.Agent.
func (c *Codex) Observe(pass *agent.Pass) []agent.Observation {
	c.homes = homes.All(pass, &c.memory.Homes)
	c.alive, c.blind = map[string]bool{}, false
	threads, clients := c.census(pass)
	c.askDaemons(pass, threads, clients)
	roots := c.assemble(pass, threads)
	c.noteLimits(threads)
	for _, home := range c.homes {
		pass.Files.Watch(filepath.Join(home, lockFolder))
		held := 0
		for _, t := range roots {
			if t.home == home {
				held++
			}
		}
		pass.Looked(home, true, text.Count(held, "live thread"))
	}

	var observations []agent.Observation
	for _, row := range c.link(pass, roots, clients) {
		o := row.observe(pass)
		o.Setup = c.setup(pass, row)
		c.letProgressWait(pass, row)
		observations = append(observations, o)
		lean.GiveWay()
	}
	c.memory.Rollouts.Sweep()
	c.names.Sweep()
	return observations
}

// row is a session: a thread, a client, or both.
type row struct {
	thread *thread
	client *proc.Process
	link   board.Link
	by     string
	why    string
}

func (r row) observe(pass *agent.Pass) agent.Observation {
	o := agent.Observation{Process: r.client, PrivatePorts: true}
	o.Linked(r.link, r.by, r.why)
	if r.client != nil {
		o.Cwd, o.StartedAt = folderOf(r.client), r.client.StartedAt
	}
	t := r.thread
	if t == nil {
		o.Signals = clientSignals(pass, r)
		return o
	}
	if o.Hosted = t.owner != r.client; o.Hosted {
		o.Server, o.Roots = t.owner, t.commands()
	}
	t.dormant, o.OpenedAt = r.dormant(pass), t.loadedAt(pass)
	o.Signals = threadSignals(pass, r)
	o.Handle, o.Resume = r.handle(pass), t.resume(pass)
	t.fill(&o.Session)
	o.HeardAt = t.lastWritten()
	if ro := t.rollout; ro != nil && ro.Phase == agent.Done && t.current() && !t.dormant {
		o.Finished = ro.PhaseAt
	}
	return o
}

// letProgressWait spares a pass for each record of a turn that just goes on, where the daemon or the pane's title will tell of an approval.
func (c *Codex) letProgressWait(pass *agent.Pass, r row) {
	if r.thread == nil {
		return
	}
	titleTells := r.thread.report == nil && r.client != nil && r.thread.busy() && followsSpinner(pass, r.client)
	goesOn := func(ro *rollout) bool { return ro.Signal("rollout").State == board.Working }
	for _, member := range r.thread.family() {
		switch report := member.report; {
		case report != nil && report.Status.Type == "active" && !report.Status.waits():
			pass.Files.CanWait(member.path)
		case titleTells && member.current() && goesOn(member.rollout):
			c.memory.Rollouts.CanWaitWhile(pass, member.path, goesOn)
		}
	}
}

// followsSpinner keeps a close watch on a client's title if that is cheap, and reports whether it shows work.
func followsSpinner(pass *agent.Pass, client *proc.Process) bool {
	if pane, _ := pass.Pane(client); !pane.Followable || isBatch(client) {
		return false
	}
	pane, _ := pass.FreshPane(client, agent.Closely)
	return parseTitle(pane.Title).state == board.Working
}
