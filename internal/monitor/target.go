package monitor

import (
	"context"
	"fmt"
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/runs"
	"github.com/flocktop/flocktop/internal/text"
)

// Target is a live session as it is now, with all that is needed to act on it.
// It is valid until the monitor's next look.
type Target struct {
	board.Session
	Handle  agent.Handle
	Process *proc.Process // the agent in the user's terminal; nil if it is detached
	Hosted  bool          // the work goes on in another process, whatever becomes of that one
	// TurnOver means that it waits only because its last line is a question.
	TurnOver bool
	Procs    *proc.Table
	// These are set for a managed run.
	Keeper *proc.Process
	RunDir runs.Dir
}

// Procs is the process table as of the last look.
func (m *Monitor) Procs() *proc.Table { return m.procs }

// Target looks at the machine once, for the live session with this id.
func (m *Monitor) Target(ctx context.Context, id string) (*Target, error) {
	return m.target(ctx, id, func(r *row, s *board.Session) bool {
		return r.ID == id || s.StartedAs(id) || r.leader() != nil && board.ProcessID(r.Agent, r.leader().PID) == id
	})
}

// TargetBelow is Target for the first session of an agent that is, or descends from, a process.
func (m *Monitor) TargetBelow(ctx context.Context, agentName string, pid int) (*Target, error) {
	return m.target(ctx, board.ProcessID(agentName, pid), func(r *row, _ *board.Session) bool {
		return r.Agent == agentName && r.Process != nil &&
			(r.Process.PID == pid || slices.Contains(slices.Collect(r.Process.Ancestors()), m.procs.Get(pid)))
	})
}

func (m *Monitor) target(ctx context.Context, name string, meant func(*row, *board.Session) bool) (*Target, error) {
	p, err := m.begin(ctx, Query{Haste: SessionsOnly})
	if err != nil {
		return nil, err
	}
	b := p.board()
	for _, r := range p.rows {
		if s, err := b.Find(text.Name(r.ID)); err == nil && meant(r, s) {
			target := &Target{Session: *s, Handle: r.Handle, Process: r.Process, Hosted: r.Hosted, TurnOver: r.turnOver, Procs: m.procs}
			if r.run != nil {
				target.Keeper, target.RunDir = r.run.keeper, r.run.dir
			}
			return target, nil
		}
	}
	return nil, fmt.Errorf("%w: %s has ended", board.ErrNoSession, name)
}
