package monitor

import (
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/text"
)

// Bearer returns a session as a name is tied to it. The process may be nil.
func Bearer(s *board.Session, process *proc.Process) store.Name {
	var bearer store.Name
	if s.HasOwnID() { // a pid comes round again
		bearer.Session = s.ID
	}
	if process != nil && s.State != board.Ended {
		bearer.Process = store.Process{PID: process.PID, Start: process.Start, StartedAt: process.StartedAt.UTC()}
	}
	return bearer
}

// giveNames gives each of the user's names to at most one session. The first sessions are those of the rows.
func (p *pass) giveNames(rows []*row, sessions []board.Session) {
	names := p.readMarks().Names
	if len(names) == 0 {
		return
	}
	bearers := make([]store.Name, len(sessions))
	for i := range sessions {
		var process *proc.Process
		if i < len(rows) {
			process = rows[i].Process
		}
		bearers[i] = Bearer(&sessions[i], process)
	}
	given := make([]bool, len(names))
	for _, fits := range fittings(names) {
		for n := range names {
			for i := 0; i < len(sessions) && !given[n]; i++ {
				if s := &sessions[i]; s.Name == "" && fits(&names[n], &bearers[i]) {
					s.Name, given[n] = text.Line(names[n].Name, agent.MaxLine), true
					p.followName(&names[n], &bearers[i])
				}
			}
		}
	}
}

// fittings are the ways in which a name may belong to a session, the surest first.
func fittings(names []store.Name) []func(name, bearer *store.Name) bool {
	byID := func(name, bearer *store.Name) bool { return name.Session != "" && name.Session == bearer.Session }
	return []func(name, bearer *store.Name) bool{
		func(name, bearer *store.Name) bool { return byID(name, bearer) && name.Process.Is(bearer.Process) },
		// The process has gone on to another conversation, which has no name of its own.
		func(name, bearer *store.Name) bool {
			return name.Process.Is(bearer.Process) && !slices.ContainsFunc(names, func(n store.Name) bool { return byID(&n, bearer) })
		},
		byID, // it has ended, or was resumed by another process
	}
}

// followName notes a name's new id or process, so that it can outlast the old.
// A failure costs only that, so it is not tried again until the file changes.
func (p *pass) followName(name, bearer *store.Name) {
	settled := name.Session == bearer.Session && name.Process.Is(bearer.Process)
	if !settled && bearer.Session != "" && bearer.Process.PID != 0 && !p.marks.stuck {
		p.marks.stuck = p.Marks.MoveName(*name, bearer.Session, bearer.Process, p.now) != nil
	}
}
