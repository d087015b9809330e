package claude

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
)

// Ended implements agent.Historian.
func (c *Claude) Ended(pass *agent.Pass, query agent.History) []agent.Observation {
	var sessions []*session
	for _, home := range c.homes {
		projects := filepath.Join(home, "projects")
		for _, project := range pass.List(projects) {
			sessions = append(sessions, c.endedIn(pass, filepath.Join(projects, project), query)...)
		}
	}
	observations := make([]agent.Observation, len(sessions))
	for i, s := range sessions {
		o := &observations[i]
		s.endSubagents(time.Time{}, true)
		s.fill(&o.Session)
		o.ID, o.Link, o.Context = idOf(s.path), board.Unlinked, contextOf(s.main, 0)
		o.Signals, o.Successor = []agent.Signal{c.ending(s)}, s.main.Successor
		home := filepath.Dir(filepath.Dir(filepath.Dir(s.path)))
		o.Setup.Home, o.Resume = homes.Fact(pass, nil, home), resume(pass, home, o.Cwd, o.ID)
		if s.main.Mode != "" {
			setMode(&o.Setup, s.main.Mode)
		}
	}
	c.past.sweep()
	return observations
}

func (c *Claude) endedIn(pass *agent.Pass, folder string, query agent.History) []*session {
	var sessions []*session
	for _, path := range c.endedPaths(pass, folder, query) {
		if s := c.past.read(pass, path, false); s != nil && !s.main.StartedAt.IsZero() {
			sessions = append(sessions, s)
		}
	}
	return sessions
}

func (c *Claude) endedPaths(pass *agent.Pass, folder string, query agent.History) (paths []string) {
	for _, name := range pass.List(folder) {
		id, ok := strings.CutSuffix(name, ".jsonl")
		if !ok || strings.HasPrefix(id, "agent-") || c.claimed[id] || !query.Wants(id) {
			continue
		}
		path := filepath.Join(folder, name)
		if stamp, err := files.Stat(path); err == nil && !stamp.ModTime().Before(query.Since) { // untracked, as there can be thousands
			paths = append(paths, path)
		}
	}
	return paths
}

func (c *Claude) ending(s *session) agent.Signal {
	signal := agent.Signal{Source: "transcript", State: board.Ended, Since: s.written, Saw: "no process has it open"}
	switch {
	case s.main.Successor != "":
		signal.Reason, signal.Saw = board.Replaced, "it was moved to the background under another id"
	case c.clearedAway(s):
		signal.Reason, signal.Saw = board.Replaced, "/clear began another transcript as this one closed"
	case c.leftBehind(s):
		signal.Reason, signal.Saw = board.Replaced, "a process in its folder opened another session as this one closed"
	case s.main.Closed:
		signal.Reason, signal.Saw = board.Exited, "it has the record that the CLI writes as it exits"
	case c.stale[idOf(s.path)] != nil:
		signal.Source, signal.Reason, signal.Saw = "session file", board.Crashed, "it was left behind, and its process is gone"
	}
	return signal
}

// moment is how close in time two records of one event are.
const moment = time.Second

// leftBehind reports whether a live process changed its session, by /resume or /branch, at this one's last write.
func (c *Claude) leftBehind(s *session) bool {
	for path, doc := range c.memory.Sessions {
		if f := doc.Value; f != nil && millis(f.SessionSince).Sub(s.written).Abs() < moment &&
			projectFolder(filepath.Dir(filepath.Dir(path)), f.Cwd) == filepath.Dir(s.path) {
			return true
		}
	}
	return false
}

// clearedAway reports whether a transcript beside this one was made by /clear
// at the moment of this one's last write. No record ties the two together.
func (c *Claude) clearedAway(s *session) bool {
	for _, logs := range []agent.Logs[*transcript]{c.memory.Live.Transcripts, c.past.Transcripts} {
		for path, log := range logs {
			if log.Fold.ClearedAt.Sub(s.written).Abs() < moment && path != s.path && filepath.Dir(path) == filepath.Dir(s.path) {
				return true
			}
		}
	}
	return false
}
