package monitor

import (
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/hook"
)

// endedByHooks returns the ended sessions that only hooks tell of.
func (p *pass) endedByHooks(query *Query, live, ended []board.Session) []board.Session {
	if query.Ended <= 0 || p.StateDir == "" {
		p.hooks.ended = nil
		return nil
	}
	since := p.now.Add(-query.Ended)
	taken := map[string]bool{}
	for _, listed := range [][]board.Session{live, ended} {
		for i := range listed {
			taken[listed[i].ID] = true
		}
	}
	var sessions []board.Session
	for _, file := range slices.Concat(p.hooks.current, p.readRecords(hook.FolderIn(p.StateDir).Ended(), &p.hooks.ended, since)) {
		if taken[file.ID()] || file.At.Before(since) || query.Match != nil && !query.Match(file.Agent, file.Session) {
			continue
		}
		why := file.Over(p.now, p.procs.Domain(), p.listed)
		if why == "" {
			continue
		}
		end := agent.Signal{Source: "hook", Saw: why, State: board.Ended, Since: file.At}
		if file.State == board.Ended {
			end.Reason = file.Reason
		}
		r := &row{agent: hookedTool(file.Agent)}
		r.ID, r.Agent, r.Link, r.Signals = file.ID(), file.Agent, board.Unlinked, []agent.Signal{end}
		r.Ports, r.Processes = []int{}, []board.Process{}
		fillFromHook(&r.Session, file.Record)
		sessions, taken[r.ID] = append(sessions, p.session(r)), true
	}
	return sessions
}
