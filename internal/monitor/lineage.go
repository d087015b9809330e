package monitor

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/leftover"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
)

// lineageEvery spaces out the writes that a busy agent's short commands would cause.
const lineageEvery = 5 * time.Second

// lineage remembers which session each process was below, for when it is orphaned and carries no mark.
type lineage struct {
	known   map[proc.ID]descent // nil until it is read
	changed bool
	savedAt time.Time
}

// descent is one entry of lineage.json.
type descent struct {
	PID   int    `json:"pid"`
	Start uint64 `json:"start"`
	// StartedAt tells it from a process with the same pid and start ticks after a reboot.
	StartedAt  time.Time `json:"started_at"`
	Agent      string    `json:"agent"`
	Session    string    `json:"session"`
	AgentPID   int       `json:"agent_pid"`
	AgentStart uint64    `json:"agent_start"`
}

func (d *descent) isOf(process *proc.Process) bool {
	const drift = 30 * time.Second
	return process != nil && process.ID == proc.ID{PID: d.PID, Start: d.Start} && process.StartedAt.Sub(d.StartedAt).Abs() < drift
}

func (m *Monitor) lineageFile() store.Record[[]descent] {
	return store.Record[[]descent](filepath.Join(m.StateDir, "lineage.json"))
}

// readLineage adds what other flocktops have seen, and forgets the processes that have gone.
func (m *Monitor) readLineage() error {
	l := &m.lineage
	if l.known == nil {
		l.known = map[proc.ID]descent{}
	}
	maps.DeleteFunc(l.known, func(id proc.ID, d descent) bool { return !d.isOf(m.procs.Get(id.PID)) })
	if m.StateDir == "" {
		return nil
	}
	stored, err := m.lineageFile().Read()
	for _, d := range stored {
		if process := m.procs.Get(d.PID); d.isOf(process) {
			l.known[process.ID] = cmp.Or(l.known[process.ID], d)
		}
	}
	return err
}

// saveLineage leaves a file that cannot be read as it is. Without it, only marks tell.
func (m *Monitor) saveLineage(now time.Time) {
	l := &m.lineage
	if !l.changed || m.readLineage() != nil || m.StateDir == "" {
		return
	}
	l.changed, l.savedAt = false, now
	_ = m.lineageFile().Write(slices.SortedFunc(maps.Values(l.known), func(a, b descent) int { return cmp.Compare(a.PID, b.PID) }))
}

func (l *lineage) origin(process *proc.Process) (leftover.Origin, bool) {
	d, ok := l.known[process.ID]
	return leftover.Origin{Agent: d.Agent, Session: d.Session, Process: proc.ID{PID: d.AgentPID, Start: d.AgentStart}}, ok
}

// remember notes a session's processes. One whose mark names the agent's pid and the session needs no help.
func (p *pass) remember(s *leftover.Session, host *proc.Process, tree []*proc.Process) {
	for _, process := range tree {
		if process == host || process.Defunct || p.roles[process] != agent.Stranger ||
			slices.ContainsFunc(p.clue(process).Marks, func(m leftover.Mark) bool { return m.Agent == s.Agent && m.PID > 0 && m.Session != "" }) {
			continue
		}
		before := p.lineage.known[process.ID]
		d := descent{PID: process.PID, Start: process.Start, StartedAt: cmp.Or(before.StartedAt, process.StartedAt), Agent: s.Agent, Session: s.ID}
		if host != nil {
			d.AgentPID, d.AgentStart = host.PID, host.Start
		}
		if d.Session == "" && d.AgentPID == before.AgentPID { // it lets go of its id as it exits
			d.Session = before.Session
		}
		if d != before {
			p.lineage.known[process.ID], p.lineage.changed = d, true
		}
	}
}
