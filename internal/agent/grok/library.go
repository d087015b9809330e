package grok

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/usage"
)

const (
	eventsFile  = "events.jsonl"
	updatesFile = "updates.jsonl"
	summaryFile = "summary.json"
	billFile    = "usage.json"
)

// library is the files of some sessions, as far as they have been read.
type library struct {
	Events    agent.Logs[*events]
	Updates   agent.Logs[*updates]
	Summaries agent.Documents[summary]
	Bills     agent.Documents[bill]
	Gauges    agent.Documents[gauge]

	watched bool
}

func (l *library) sweep() {
	l.Events.Sweep()
	l.Updates.Sweep()
	l.Summaries.Sweep()
	l.Bills.Sweep()
	l.Gauges.Sweep()
}

// summary is summary.json.
type summary struct {
	Info struct {
		Cwd string `json:"cwd"`
	} `json:"info"`
	Title  agent.Line `json:"generated_title"`
	Model  string     `json:"current_model_id"`
	Branch string     `json:"head_branch"`
	Kind   string     `json:"session_kind"`

	ForkedAt time.Time `json:"forked_at"`
}

// copied reports whether a response is of the session that this one is a fork of.
func (s *summary) copied(reply *usage.Reply) bool { return s != nil && reply.At.Before(s.ForkedAt) }

func (s *summary) isSubagent() bool { return s != nil && strings.HasPrefix(s.Kind, "subagent") }

func (l *library) summary(pass *agent.Pass, dir string) *summary {
	return l.Summaries.Read(pass, filepath.Join(dir, summaryFile)).Value
}

// gauge is signals.json.
type gauge struct {
	Window int64 `json:"contextWindowTokens"`
}

// value returns the last good content of a file, or zero, and reports any damage.
func value[T any](pass *agent.Pass, docs *agent.Documents[T], path string, report func(string, ...any)) (content T) {
	doc := docs.Read(pass, path)
	if doc.Damage != "" {
		report("%s", doc.Damage)
	}
	if doc.Value != nil {
		content = *doc.Value
	}
	return content
}

// session is what one folder holds.
type session struct {
	dir      string
	events   *events // nil if they cannot be read
	written  time.Time
	updates  *updates
	summary  summary
	gauge    gauge
	bill     bill
	children []child
}

// child is a subagent. Its session is read only while it runs.
type child struct {
	board.Subagent
	*session
}

func (l *library) read(pass *agent.Pass, dir string) *session {
	if l.watched {
		pass.Files.Watch(dir)
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	s := &session{
		dir:     dir,
		summary: value(pass, &l.Summaries, in(summaryFile), pass.Problem),
		gauge:   value(pass, &l.Gauges, in("signals.json"), pass.Problem),
		bill:    value(pass, &l.Bills, in(billFile), pass.Problem),
	}
	if l.watched {
		if stamp, err := pass.Files.Stat(in(eventsFile)); err == nil {
			s.written = stamp.ModTime()
		}
		s.events = l.readEvents(pass, in(eventsFile))
	}
	s.updates, _ = l.Updates.Read(pass, in(updatesFile), func() *updates { return new(updates) }, nil)
	s.updates = cmp.Or(s.updates, new(updates))
	return s
}

func (l *library) readEvents(pass *agent.Pass, path string) *events {
	e, ok := l.Events.Read(pass, path, func() *events { return new(events) }, nil)
	switch _, err := pass.Files.Stat(path); {
	case !ok && files.Missing(err):
		return new(events)
	case !ok:
		return nil
	case e.Schema != "" && !strings.HasPrefix(e.Schema, "1."):
		pass.Problem("%s has schema version %q, and flocktop knows only 1", path, e.Schema)
		return nil
	case e.Empty() && l.Events[path].Damaged > 0:
		return nil
	case e.Streaming: // each chunk adds a line, and whatever ends the stream is in the updates too
		pass.Files.CanWait(path)
	}
	return e
}

// readChildren finds the subagents. One that began before since has ended with its process.
func (s *session) readChildren(pass *agent.Pass, l *library, since time.Time, depth int) {
	const deepest = 4
	home := filepath.Dir(filepath.Dir(filepath.Dir(s.dir)))
	for _, spawn := range s.updates.Spawns {
		dir := find(pass, home, s.summary.Info.Cwd, spawn.ID)
		c := child{Subagent: board.Subagent{
			ID: spawn.ID, Name: spawn.Name, Task: spawn.Task, State: board.Ended, Outcome: spawn.Outcome,
			StartedAt: spawn.At, LastActive: spawn.EndedAt, Transcript: filepath.Join(dir, updatesFile),
		}}
		if spawn.Outcome == "" && spawn.At.After(since) && depth < deepest {
			c.session = l.read(pass, dir)
			c.readChildren(pass, l, since, depth+1)
			c.State, c.Subagents, c.LastActive, c.Todo = board.Working, c.subagents(pass), c.updates.LastAt, c.updates.Todo
		} else {
			c.Outcome = cmp.Or(c.Outcome, board.Stopped)
		}
		spent := value(pass, &l.Bills, filepath.Join(dir, billFile), pass.Note)
		c.Usage, c.Model = spent.usage(nil), cmp.Or(spent.model(), spawn.Model)
		s.children = append(s.children, c)
	}
}

func (s *session) subagents(pass *agent.Pass) []board.Subagent {
	list := make([]board.Subagent, len(s.children))
	for i, c := range s.children {
		if list[i] = c.Subagent; c.session != nil && len(c.dialogs(pass)) > 0 {
			list[i].State = board.Waiting
		}
	}
	return list
}

func (s *session) fill(pass *agent.Pass, home string, into *board.Session) {
	s.updates.Fill(into)
	into.ID, into.Cwd, into.Branch = filepath.Base(s.dir), cmp.Or(s.summary.Info.Cwd, into.Cwd), s.summary.Branch
	into.Title, into.Model = cmp.Or(string(s.summary.Title), into.Title), s.summary.Model
	into.Usage, into.Subagents = s.bill.usage(&s.summary), s.subagents(pass)
	if used := s.updates.Used; used > 0 {
		into.Context = &board.Context{Used: used, Window: cmp.Or(s.gauge.Window, usage.Window(into.Model))}
		if into.Context.Window > 0 {
			into.Context.Percent = int(100 * used / into.Context.Window)
		}
	}
	if !s.updates.Empty() {
		into.Transcript = filepath.Join(s.dir, updatesFile)
		into.Resume = homes.Command(pass, home, into.Cwd, "grok", "--resume", into.ID)
	}
}

// find returns a session's folder, or where it will be. Its parent is named after the project, unless that name would be too long.
func find(pass *agent.Pass, home, cwd, id string) string {
	usual := filepath.Join(home, "sessions", strings.ReplaceAll(url.QueryEscape(cwd), "+", "%20"), id)
	if pass.Files.Exists(usual) {
		return usual
	}
	for _, project := range projects(pass, home) {
		if dir := filepath.Join(project, id); pass.Files.Exists(dir) {
			return dir
		}
	}
	return usual
}

func projects(pass *agent.Pass, home string) (dirs []string) {
	root := filepath.Join(home, "sessions")
	for _, name := range pass.List(root) {
		dirs = append(dirs, filepath.Join(root, name))
	}
	return dirs
}
