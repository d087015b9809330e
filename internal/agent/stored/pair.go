package stored

import (
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// pair takes a hook's word first, then what was written since a process began, then its command line.
func (r *Reader) pair(pass *agent.Pass, group []*proc.Process, open []agent.Stored, entries map[string]*Entry) map[*proc.Process]agent.Pairing {
	var unhooked []*proc.Process
	hooked, resumer := map[*proc.Process]string{}, map[string]*proc.Process{}
	for _, p := range group {
		if id := pass.Hooked(p); id != "" {
			hooked[p] = id
			open = slices.DeleteFunc(slices.Clone(open), func(s agent.Stored) bool { return s.ID == id })
			continue
		}
		unhooked, resumer[r.resumed(p)] = append(unhooked, p), p
	}
	pairs := r.Memory.Pairs.Pair(unhooked, open, 0, func(p *proc.Process, s agent.Stored) agent.Fit {
		if other := resumer[s.ID]; other != nil && r.resumed(p) != s.ID {
			return agent.DoesNotFit
		}
		talk := r.Store.Read(pass, entries[s.ID], new(agent.Observation))
		if talk == nil {
			return agent.MayFit
		}
		return talk.FitOnScreen(pass.Screen(p, agent.Loosely))
	})
	for p, pair := range pairs {
		if id := r.resumed(p); id != "" && pair.Link == board.Unlinked {
			pairs[p] = agent.Pairing{ID: id, Link: board.Inferred, Why: "it was started to resume this session"}
		}
	}
	for p, id := range hooked {
		pairs[p] = agent.Pairing{ID: id, Link: board.Exact, Why: "this process ran the session's hook"}
	}
	return pairs
}

func (r *Reader) resumed(p *proc.Process) string {
	args, _ := r.Identity.Match(p)
	return r.Launch.SessionID(args)
}
