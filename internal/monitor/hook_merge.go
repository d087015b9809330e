package monitor

import (
	"cmp"
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/hook"
	"github.com/flocktop/flocktop/internal/proc"
)

// mergeHooks adds each live record's word to the row of its session, or else to
// that of its process. It makes a row only for a tool that no reader knows.
func (p *pass) mergeHooks(rows []*row) []*row {
	for _, file := range p.hooks.current {
		if file.Over(p.now, p.procs.Domain(), p.listed) != "" {
			continue
		}
		sender := p.senderOf(file.Record)
		member, reader := p.memberAbove(sender, file.Agent)
		_, readsSessions := reader.(agent.Historian)
		if r := rowOfSession(rows, file.Record, member); r != nil {
			p.addHook(r, file)
		} else if member == nil {
			rows = append(rows, p.rowFromHook(file, sender, rows))
		} else if r := rowOfProcess(rows, member); r != nil && !readsSessions {
			// The latest record comes first, so a session that the process has left gets no row.
			r.ID = file.Session
			r.Linked(board.Exact, "hook", "this process ran the session's hook")
			p.addHook(r, file)
		}
	}
	return rows
}

// listed reports whether a process runs. One that began after the last scan is looked up.
func (p *pass) listed(id proc.ID) bool {
	if process := p.procs.Get(id.PID); process != nil && process.ID == id {
		process.Follow()
		return !process.Defunct
	}
	return p.depth == glance && p.procs.Alive(id)
}

// senderOf returns the process whose event it was, or nil if that is not known.
func (p *pass) senderOf(record *hook.Record) *proc.Process {
	if !record.Traced(p.procs.Domain()) {
		return nil
	}
	for _, id := range record.Senders {
		if process := p.procs.Get(id.PID); process != nil && process.ID == proc.ID(id) && !process.Defunct {
			return process
		}
	}
	return nil
}

// memberAbove returns the nearest process of an agent at or above one, and that agent.
func (p *pass) memberAbove(process *proc.Process, name string) (*proc.Process, agent.Agent) {
	i := slices.IndexFunc(p.Agents, func(a agent.Agent) bool { return a.Name() == name })
	if i < 0 || process == nil {
		return nil, nil
	}
	for _, above := range slices.AppendSeq([]*proc.Process{process}, process.Ancestors()) {
		if slices.ContainsFunc(p.members[i], func(m agent.Member) bool { return m.Process == above }) {
			return above, p.Agents[i]
		}
	}
	return nil, nil
}

// rowOfSession prefers the row of the process that sent the event, as two can hold one session.
func rowOfSession(rows []*row, record *hook.Record, member *proc.Process) (found *row) {
	for _, r := range rows {
		if r.agent.Name() == record.Agent && r.ID == record.Session && (found == nil || slices.Contains(r.tops(), member)) {
			found = r
		}
	}
	return found
}

// rowOfProcess returns the row that a process, or its launcher, has while its session is not known.
func rowOfProcess(rows []*row, member *proc.Process) *row {
	for _, process := range []*proc.Process{member, member.Parent()} {
		if i := slices.IndexFunc(rows, func(r *row) bool { return process != nil && r.Process == process }); i >= 0 {
			if rows[i].ID != "" {
				return nil
			}
			return rows[i]
		}
	}
	return nil
}

func (p *pass) addHook(r *row, file *hookFile) {
	signal := file.Signal(p.now)
	// A transcript cannot tell a call that runs from one that waits, and a hook can.
	if signal.State == board.Waiting && signal.Reason != board.Error && !r.LastActive.After(file.At) &&
		!slices.ContainsFunc(r.Signals, func(s agent.Signal) bool { return s.State != "" && s.State != board.Working }) {
		signal.Trust = agent.Recorded
	}
	if slices.ContainsFunc(r.Signals, func(s agent.Signal) bool { return s.Trust == agent.Reported && s.State == board.Working }) {
		p.files.CanWait(file.path)
	}
	if len(r.Signals) == 0 {
		r.Finished = file.Finished
	}
	r.Signals = append(slices.Clip(r.Signals), signal)
	fillFromHook(&r.Session, file.Record)
}

func fillFromHook(s *board.Session, record *hook.Record) {
	s.Cwd, s.Model, s.Transcript = cmp.Or(s.Cwd, record.Cwd), cmp.Or(s.Model, record.Model), cmp.Or(s.Transcript, record.Transcript)
	s.StartedAt, s.LastActive = cmp.Or(s.StartedAt, record.StartedAt), cmp.Or(s.LastActive, record.At)
	s.LastAction = cmp.Or(s.LastAction, record.Action)
}

func (p *pass) rowFromHook(file *hookFile, sender *proc.Process, rows []*row) *row {
	r := &row{agent: hookedTool(file.Agent)}
	r.ID = file.Session
	p.addHook(r, file)
	borrowed := func(other *row) bool {
		_, hooked := other.agent.(hookedTool)
		return !hooked && slices.Contains(other.tops(), sender)
	}
	if sender == nil || p.roles[sender] != agent.Stranger || slices.ContainsFunc(rows, borrowed) {
		r.Linked(board.Unlinked, "hook", "the hook's ancestors name no process of its own")
		if file.TTY != "" {
			r.Terminal = &board.Terminal{TTY: file.TTY}
		}
		return r
	}
	// It may serve other sessions too, or be the user's shell, so it is never signalled for this one.
	r.Process, r.Hosted, r.Cwd = sender, true, cmp.Or(r.Cwd, sender.Cwd())
	r.Linked(board.Inferred, "hook", "it is the nearest of the hook's ancestors that still runs")
	return r
}

// hookedSenders returns the processes of the tools that only hooks tell of, whose terminals are wanted too.
func (p *pass) hookedSenders() []*proc.Process {
	var senders []*proc.Process
	for _, file := range p.hooks.current {
		if sender := p.senderOf(file.Record); sender != nil && p.roles[sender] == agent.Stranger {
			senders = append(senders, sender)
		}
	}
	return senders
}

// hookedTool stands in for the reader of a tool that has none.
type hookedTool string

func (t hookedTool) Name() string                          { return string(t) }
func (hookedTool) Markers() []string                       { return nil }
func (hookedTool) Role(*proc.Process) agent.Role           { return agent.Stranger }
func (hookedTool) Observe(*agent.Pass) []agent.Observation { return nil }
