package codex

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
)

// Ended implements agent.Historian.
func (c *Codex) Ended(pass *agent.Pass, query agent.History) []agent.Observation {
	var observations []agent.Observation
	for _, home := range c.homes {
		paths := map[string]string{}
		c.findEnded(pass, filepath.Join(home, "archived_sessions"), 0, query, paths)
		c.findEnded(pass, filepath.Join(home, "sessions"), 3, query, paths)
		for _, id := range slices.Sorted(maps.Keys(paths)) {
			t := &thread{id: id, home: home, path: paths[id]}
			locked := slices.Contains(pass.List(filepath.Join(home, lockFolder)), id+".lock")
			if locked && c.blind {
				continue // it may be alive in the process that could not be read
			}
			if c.read(pass, t, &c.past); t.rollout == nil || t.parentID() != "" || t.hidden() {
				continue
			}
			c.adopt(pass, t, nil, &c.past, map[string]bool{id: true})
			o := agent.Observation{Signals: []agent.Signal{c.ending(t, locked)}}
			t.fill(&o.Session)
			o.Link, o.Resume, o.Setup.Home = board.Unlinked, t.resume(pass), homes.Fact(pass, nil, home)
			if t.rollout.Approvals != "" {
				setMode(&o.Setup, t.rollout.Approvals, t.rollout.Sandbox)
			}
			observations = append(observations, o)
		}
	}
	c.past.Sweep()
	c.sweepWhole()
	return observations
}

// findEnded collects the latest rollout of each selected thread, down to depth folders below.
func (c *Codex) findEnded(pass *agent.Pass, folder string, depth int, query agent.History, paths map[string]string) {
	for _, name := range pass.List(folder) {
		path := filepath.Join(folder, name)
		id := threadIn(name)
		switch {
		case id == "" && depth > 0:
			c.findEnded(pass, path, depth-1, query, paths)
		case id != "" && !c.alive[id] && query.Wants(id):
			// A resumed thread goes on in the folder of its first day, so only the file's time tells.
			if stamp, err := files.Stat(path); err == nil && !stamp.ModTime().Before(query.Since) { // untracked, as there can be thousands
				paths[id] = path
			}
		}
	}
}

// ending says how a thread ended. No record marks that.
func (c *Codex) ending(t *thread, locked bool) agent.Signal {
	signal := agent.Signal{Source: "open files", State: board.Ended, Since: cmp.Or(t.rollout.LastAt, t.written)}
	switch at, replaced := c.memory.Replaced[t.id]; {
	case replaced:
		signal.Reason, signal.Since, signal.Saw = board.Replaced, at, "its terminal went on with another thread"
	case locked:
		signal.Reason, signal.Saw = board.Crashed, "its lock file was left behind, and nobody holds it"
	case t.rollout.Active() && t.current():
		signal.Reason, signal.Saw = board.Crashed, "nobody holds it, and its last turn is open"
	default:
		signal.Reason, signal.Saw = board.Exited, "nobody holds it, and its last turn is over"
	}
	return signal
}
