package opencode

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/sqlite"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/usage"
)

// session is a row of the session table, with what its messages say.
type session struct {
	id, folder, title, version, kind string
	createdAt, changedAt             time.Time

	agent.Conversation
	bill     bill
	stepOver bool // its last message is complete, so an open turn is between two requests
	children []*session
}

// reading is one look at a database. It reads only the tables session, message,
// part and todo: others hold credentials.
type reading struct {
	tx             *sqlite.Tx
	earlier, bills map[string]bill
}

// selected reads the sessions that some processes may have. A title may be cut short, or a
// subagent's. Of those that share one, a few are enough to show that it is no link.
func (r *reading) selected(want selection) ([]*session, error) {
	return r.sessions(`parent_id IS NULL AND (
		id IN (SELECT value FROM json_each(?1))
		OR time_updated >= ?4 AND directory IN (SELECT value FROM json_each(?3))
		OR id IN (SELECT root FROM (
			SELECT coalesce(parent_id, session.id) AS root, row_number() OVER (PARTITION BY value ORDER BY time_updated DESC) AS age
			FROM json_each(?2) JOIN session ON title = value OR value LIKE '%…' AND instr(title, rtrim(value, '…')) = 1
		) WHERE age <= 3))`, nil, want.ids, want.titles, want.folders, want.since)
}

// sessions reads those that meet a condition and that keep, if set, wants, each with its subagents.
func (r *reading) sessions(condition string, keep func(id string) bool, args ...any) ([]*session, error) {
	var sessions []*session
	err := r.tx.Query("SELECT id, directory, title, version, time_created, time_updated FROM session WHERE "+condition+" ORDER BY id DESC", func(row sqlite.Row) {
		s := &session{id: row.Text(0), folder: filepath.FromSlash(row.Text(1)), title: row.Text(2), version: row.Text(3), createdAt: timeOf(row.Int(4)), changedAt: timeOf(row.Int(5))}
		// Only a loop in a damaged table could lead to one a second time.
		if _, seen := r.bills[s.id]; !seen && (keep == nil || keep(s.id)) {
			sessions = append(sessions, s)
		}
	}, args...)
	for _, s := range sessions {
		if err != nil {
			break
		}
		if err = errors.Join(r.messages(s), r.todo(s)); err != nil {
			return nil, fmt.Errorf("a session of OpenCode %s: %w", s.version, err)
		}
		s.children, err = r.sessions("parent_id = ?", nil, s.id)
	}
	return sessions, err
}

func (r *reading) todo(s *session) error {
	return r.tx.Query("SELECT count(*), sum(status = 'completed') FROM todo WHERE session_id = ? AND status != 'cancelled'", func(row sqlite.Row) {
		if row.Int(0) > 0 {
			s.Todo = &board.Todo{Total: int(row.Int(0)), Done: int(row.Int(1))}
		}
	}, s.id)
}

func timeOf(milliseconds int64) time.Time { return time.UnixMilli(milliseconds).UTC() }

// untitled reports whether it still has the title that it was born with.
func (s *session) untitled() bool { return strings.HasPrefix(s.title, "New session - ") }

// family is the session and all its subagents.
func (s *session) family() []*session {
	all := []*session{s}
	for _, child := range s.children {
		all = append(all, child.family()...)
	}
	return all
}

func (s *session) usage() *board.Usage {
	var tally usage.Tally
	for _, member := range s.family() {
		tally.Merge(member.bill.Tally)
	}
	if tally.Total() == 0 {
		return nil
	}
	return tally.Usage()
}

// subagents lists them. One whose turn has been open since before a time was cut off with its process.
func (s *session) subagents(database string, aliveSince time.Time) []board.Subagent {
	subagents := []board.Subagent{}
	for _, child := range s.children {
		task, _, _ := strings.Cut(child.title, " (@")
		sub := board.Subagent{
			ID: child.id, Name: child.kind, Task: text.Line(task, agent.MaxLine),
			State: board.Working, Usage: child.usage(), Subagents: child.subagents(database, aliveSince),
			Model: child.bill.Model, StartedAt: child.createdAt, LastActive: child.LastAt, Todo: child.Todo, Transcript: database,
		}
		if child.Outcome() != "" || child.LastAt.Before(aliveSince) {
			sub.State, sub.Outcome = board.Ended, cmp.Or(child.Outcome(), board.Stopped)
		}
		subagents = append(subagents, sub)
	}
	return subagents
}

// fill copies what is stored of a session into an observation.
func (st *store) fill(pass *agent.Pass, s *session, o *agent.Observation) {
	s.Fill(&o.Session)
	o.ID, o.Cwd, o.Version, o.StartedAt, o.Transcript = s.id, s.folder, s.version, s.createdAt, st.file.Path
	if !s.untitled() {
		o.Title = text.Line(s.title, agent.MaxLine)
	}
	aliveSince := pass.Now
	if host := cmp.Or(o.Process, o.Server); host != nil {
		aliveSince = host.StartedAt
	}
	o.Model, o.Usage, o.Subagents = s.bill.Model, s.usage(), s.subagents(st.file.Path, aliveSince)
	o.Context = agent.ContextOf(s.bill.Context, usage.Window(o.Model))
	o.Setup.Home = homes.Fact(pass, o.Process, st.home)
	o.Resume = homes.Command(pass, st.home, s.folder, "opencode", "--session", s.id)
	if st.file.Path != filepath.Join(st.home, usualDatabase) {
		o.Resume.Env = append(o.Resume.Env, databaseVariable+"="+st.file.Path)
	}
}
