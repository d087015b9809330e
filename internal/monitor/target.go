package monitor

import (
	"context"
	"fmt"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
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
}

// Procs is the process table as of the last look.
func (m *Monitor) Procs() *proc.Table { return m.procs }

// Target looks at the machine once, for the live session with this id.
func (m *Monitor) Target(ctx context.Context, id string) (*Target, error) {
	p, err := m.begin(ctx, Query{Hasty: true, SessionsOnly: true})
	if err != nil {
		return nil, err
	}
	b := p.board()
	for _, r := range p.rows {
		if r.ID == id || r.leader() != nil && board.ProcessID(r.Agent, r.leader().PID) == id {
			s, err := b.Find(r.ID)
			if err != nil {
				return nil, err
			}
			return &Target{Session: *s, Handle: r.Handle, Process: r.Process, Hosted: r.Hosted, TurnOver: r.turnOver, Procs: m.procs}, nil
		}
	}
	return nil, fmt.Errorf("%w: %s has ended", board.ErrNoSession, id)
}
