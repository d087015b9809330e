package pi

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

// Ended implements agent.Historian.
func (c *Pi) Ended(pass *agent.Pass, query agent.History) (observations []agent.Observation) {
	look := func(home, folder string) {
		for _, s := range written(pass, &c.past, folder, query.Since, query.Match) {
			if slices.ContainsFunc(c.clients, func(cl *client) bool { return cl.mayHave(s) }) {
				continue
			}
			o := agent.Observation{Signals: []agent.Signal{c.ending(s)}}
			c.fill(pass, home, s, &o)
			o.Link = board.Unlinked
			observations = append(observations, o)
		}
	}
	for _, home := range c.homes {
		for _, name := range pass.List(filepath.Join(home, "sessions")) {
			if name[0] == '-' {
				look(home, filepath.Join(home, "sessions", name))
			}
		}
	}
	c.memory.Folders = slices.DeleteFunc(c.memory.Folders, func(folder string) bool { return !pass.Files.Exists(folder) })
	for _, folder := range c.memory.Folders {
		look(pass.Files.Resolve(filepath.Join(pass.UserHome, homes.Default)), folder)
	}
	c.past.Sweep()
	return observations
}

// mayHave reports whether a session is a process's, or one of those that it could not choose between.
func (cl *client) mayHave(s *session) bool {
	same := func(other *session) bool { return other != nil && other.ID == s.ID }
	return same(cl.session) || cl.link == board.Ambiguous && slices.ContainsFunc(cl.choices, same)
}

// ending says how a session ended. Nothing marks that.
func (c *Pi) ending(s *session) agent.Signal {
	signal := agent.Signal{Source: "transcript", State: board.Ended, Since: cmp.Or(s.LastAt, s.written)}
	switch {
	case slices.ContainsFunc(c.memory.Had, func(t told) bool { return t.Path == s.path }):
		signal.Reason, signal.Saw = board.Replaced, "its process went on with another session"
	case s.Active():
		signal.Reason, signal.Saw = board.Crashed, "no process has it, and its last turn is open"
	default:
		signal.Reason, signal.Saw = board.Exited, "no process has it, and its last turn is over"
	}
	return signal
}
