package monitor

import (
	"context"
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/leftover"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/text"
)

// leftovers returns what the last poll found, or nil if it did not look.
func (p *pass) leftovers() []board.Leftover {
	if p.owners.Attribution == nil {
		return nil
	}
	list := []board.Leftover{}
	for _, tree := range p.owners.Leftovers {
		marks := p.readMarks()
		l := board.Leftover{
			Host: p.Host, Agent: tree.Agent, Cwd: text.Name(tree.Members[0].Cwd()), Reason: tree.Reason,
			Evidence: text.Line(tree.Evidence, agent.MaxMessage), Doubt: tree.Doubt,
			Kept: slices.ContainsFunc(tree.Members, func(member *proc.Process) bool { return marks.Keeps(store.Kept(member.ID)) }),
		}
		if marks.err != nil {
			l.Doubt = "the list of what you keep cannot be read"
		}
		if tree.Session != "" {
			l.Session = text.Name(tree.Agent + ":" + tree.Session)
			l.Title = text.Line(p.titleOf(tree), agent.MaxLine)
		}
		var describer agent.Agent
		if i := slices.IndexFunc(p.Agents, func(a agent.Agent) bool { return a.Name() == tree.Agent }); i >= 0 {
			describer = p.Agents[i]
		}
		for _, member := range tree.Members {
			l.Processes = append(l.Processes, p.describe(describer, member))
		}
		list = append(list, l)
	}
	return list
}

// titleOf also finds that of a session that was resumed, and so is not over.
func (p *pass) titleOf(tree *leftover.Tree) string {
	id := tree.Agent + ":" + tree.Session
	if at := slices.IndexFunc(p.rows, func(r *row) bool { return r.ID == id }); at >= 0 {
		return p.rows[at].Title
	}
	return p.owners.Pasts[id].Title
}

// Census is a board, with the attribution that it was made from. It is valid until the monitor's next look.
type Census struct {
	*board.Board
	Owners *leftover.Attribution
	Procs  *proc.Table

	monitor *Monitor
}

// Census looks at the machine once, for whose each process is.
func (m *Monitor) Census(ctx context.Context) (*Census, error) {
	b, err := m.Snapshot(ctx, Query{Haste: Hasty})
	if err != nil {
		return nil, err
	}
	return &Census{Board: b, Owners: m.owners.Attribution, Procs: m.procs, monitor: m}, nil
}

// Describe returns a process as a board would have it.
func (c *Census) Describe(process *proc.Process) board.Process {
	for _, a := range c.monitor.Agents {
		if describer, ok := a.(agent.Describer); ok && describer.Describe(process.Args()) != "" {
			return c.monitor.describe(a, process)
		}
	}
	return c.monitor.describe(nil, process)
}
