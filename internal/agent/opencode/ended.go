package opencode

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/sqlite"
)

// Ended implements agent.Historian.
func (c *OpenCode) Ended(pass *agent.Pass, query agent.History) (observations []agent.Observation) {
	for _, st := range c.stores(pass) {
		var sessions []*session
		err := sqlite.Read(st.file.Path, func(tx *sqlite.Tx) (err error) {
			r := reading{tx: tx, earlier: st.Bills, bills: map[string]bill{}}
			// Its row is touched as a turn begins, which may be long before its last message.
			sessions, err = r.sessions("parent_id IS NULL AND (time_updated >= ?1 OR EXISTS (SELECT 1 FROM message WHERE session_id = session.id AND time_created >= ?1))",
				func(id string) bool { return !c.alive[id] && query.Wants(id) }, query.Since.UnixMilli())
			return err
		})
		if err != nil {
			if !files.Missing(err) && !errors.Is(err, sqlite.ErrBusy) {
				complain(pass, err)
			}
			continue
		}
		for _, s := range sessions {
			if slices.ContainsFunc(st.clients, func(cl *client) bool { return cl.mayHave(s) }) {
				continue
			}
			o := agent.Observation{Signals: []agent.Signal{st.ending(s)}}
			st.fill(pass, s, &o)
			o.Link = board.Unlinked
			observations = append(observations, o)
		}
	}
	return observations
}

// stores returns those in use, and the others in every home.
func (c *OpenCode) stores(pass *agent.Pass) []*store {
	stores := slices.Collect(maps.Values(c.memory.Stores))
	for _, home := range c.homes {
		for _, name := range pass.List(home) {
			if path := filepath.Join(home, name); isDatabase(name) && c.memory.Stores[path] == nil {
				stores = append(stores, &store{home: home, file: sqlite.File{Path: path}})
			}
		}
	}
	return stores
}

// ending says how a session ended. Nothing marks that.
func (st *store) ending(s *session) agent.Signal {
	signal := agent.Signal{Source: "database", State: board.Ended, Since: s.lastWrite()}
	switch {
	case st.runner(s) != nil:
		signal.Reason, signal.Saw = board.Replaced, "its process has turned to something else"
	case s.Active() && !s.stepOver:
		signal.Reason, signal.Saw = board.Crashed, "no process has it, and its last request is open"
	default:
		signal.Reason, signal.Saw = board.Exited, "no process has it, and its last turn is over"
	}
	return signal
}
