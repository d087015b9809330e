package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
)

const (
	sessionsFolder = "session-state"
	eventsFile     = "events.jsonl"
	workspaceFile  = "workspace.yaml"
)

// library is the events of some sessions, as far as they have been read.
type library struct {
	Events agent.Logs[*events]

	workspaces workspaces
}

func (l *library) sweep() {
	l.Events.Sweep()
	l.workspaces.sweep()
}

// session is what one folder holds.
type session struct {
	id, home, dir string
	workspace     workspace
	events        *events
	readable      bool // the events are, or there are none yet

	entry  entry
	locked bool
}

func (l *library) read(pass *agent.Pass, home, id string) *session {
	s := &session{id: id, home: home, dir: filepath.Join(home, sessionsFolder, id)}
	s.workspace = l.workspaces.read(pass, filepath.Join(s.dir, workspaceFile))
	path := filepath.Join(s.dir, eventsFile)
	e, ok := l.Events.Read(pass, path, func() *events { return new(events) }, nil)
	switch _, err := pass.Files.Stat(path); {
	case !ok:
		s.events, s.readable = new(events), files.Missing(err)
	case e.Format > knownFormat:
		pass.Problem("%s has format %d, from Copilot %s, and flocktop knows only %d", path, e.Format, e.Version, knownFormat)
		s.events = &events{Version: e.Version}
	default:
		s.events, s.readable = e, !e.Empty() || l.Events[path].Damaged == 0
	}
	return s
}

func (s *session) fill(pass *agent.Pass, into *board.Session) {
	e := s.events
	e.Fill(into)
	into.ID, into.Cwd, into.Branch = s.id, s.workspace.Cwd, s.workspace.Branch
	into.Title, into.Model, into.Version = cmp.Or(s.workspace.Name, into.Title), e.Model, e.Version
	if e.Spent.Total() > 0 {
		into.Usage = e.Spent.Usage()
	}
	into.Context = agent.ContextOf(e.Used, e.Window)
	if !e.Empty() {
		into.Transcript = filepath.Join(s.dir, eventsFile)
		into.Resume = homes.Command(pass, s.home, into.Cwd, "copilot", "--resume="+s.id)
	}
	if s.readable {
		into.Subagents = e.subagents(filepath.Join(s.dir, eventsFile))
	}
}

func (e *events) subagents(transcript string) []board.Subagent {
	flat := make([]agent.Subagent, len(e.Subagents))
	for i, sub := range e.Subagents {
		flat[i] = agent.Subagent{Parent: sub.Parent, Spent: sub.Spent, Subagent: board.Subagent{
			ID: sub.ID, Name: sub.Name, Task: sub.Task, State: board.Working, Outcome: sub.Outcome,
			Model: sub.Model, StartedAt: sub.StartedAt, LastActive: sub.LastAt, Transcript: transcript,
		}}
		if sub.Outcome != "" {
			flat[i].State = board.Ended
		} else if slices.ContainsFunc(e.Requests, func(r request) bool { return r.Agent == sub.ID }) {
			flat[i].State = board.Waiting
		}
	}
	return agent.SubagentTree(flat)
}

// asking returns the call whose dialog is open, or nil.
func (e *events) asking() *request {
	if len(e.Requests) > 0 {
		return &e.Requests[0]
	}
	if at := slices.IndexFunc(e.Calls, func(call agent.Call) bool { return call.Asks != "" }); at >= 0 {
		return &request{Call: e.Calls[at]}
	}
	return nil
}

func (s *session) signal(pass *agent.Pass) agent.Signal {
	const lag = time.Second // how far the open sessions may trail the events
	e := s.events
	signal := e.Signal("events")
	signal.Trust = agent.Reported
	helped := slices.ContainsFunc(e.Subagents, func(sub subagent) bool { return sub.Outcome == "" })
	switch asking := e.asking(); {
	case asking != nil:
		asking.Wait(&signal)
		if signal.Saw = "a dialog for " + asking.Tool + " is open"; signal.Reason == board.Plan {
			signal.Prompt.Options = nil
		}
	case e.Active() && !s.entry.Working && s.entry.RefreshedAt.After(e.HeardAt): // a tool ended the turn, with no last reply
		signal.Source, signal.Saw = "open sessions", "it is not working"
		signal.State, signal.Reason, signal.Since = board.Idle, board.Done, e.LastAt
	case helped && signal.Reason != board.Model && signal.Reason != board.Error:
		signal.State, signal.Reason, signal.Saw = board.Working, board.Subagents, "a subagent runs"
	case signal.Reason == board.Done && s.entry.Working && pass.Reached(e.PhaseAt.Add(lag)):
		signal.Reason, signal.Saw = board.Background, "its turn is over, and it still counts itself as working"
	}
	return signal
}
