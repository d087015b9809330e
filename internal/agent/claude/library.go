package claude

import (
	"maps"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

// library holds the files of some sessions, as far as they have been read.
type library struct {
	Transcripts agent.Logs[*transcript]
	SideCalls   agent.Logs[*sideCalls]
	Metas       agent.Documents[subagentMeta]
	Tasks       agent.Documents[task]
	// Moved has the transcripts that are not in their folder's project, by session id.
	Moved map[string]string
}

func (l *library) sweep() {
	l.Transcripts.Sweep()
	l.SideCalls.Sweep()
	l.Metas.Sweep()
	l.Tasks.Sweep()
	maps.DeleteFunc(l.Moved, func(_, path string) bool { return l.Transcripts[path] == nil })
}

// session is a transcript with all that hangs on it.
type session struct {
	path      string
	written   time.Time
	main      *transcript
	side      *sideCalls // nil if there are none
	subagents []*subagent
	watched   bool // a write to its files is news
}

// projectFolder is where the transcripts of sessions started in cwd lie. The CLI
// cuts a very long name and adds a hash; find then has to search.
func projectFolder(home, cwd string) string {
	name := make([]byte, 0, len(cwd))
	for _, unit := range utf16.Encode([]rune(cwd)) { // as JavaScript counts characters
		if unit >= 'a' && unit <= 'z' || unit >= 'A' && unit <= 'Z' || unit >= '0' && unit <= '9' {
			name = append(name, byte(unit))
		} else {
			name = append(name, '-')
		}
	}
	const longest = 200
	return filepath.Join(home, "projects", string(name[:min(len(name), longest)]))
}

// find reads a session by its id. It returns nil if it has no transcript, as before its first prompt.
func (l *library) find(pass *agent.Pass, home, cwd, id string, watched bool) *session {
	name := id + ".jsonl"
	path, moved := l.Moved[id]
	if !moved {
		path = filepath.Join(projectFolder(home, cwd), name)
	}
	if watched {
		pass.Files.Watch(filepath.Dir(path))
	}
	if !pass.Files.Exists(path) {
		projects := filepath.Join(home, "projects")
		for _, project := range pass.List(projects) {
			if other := filepath.Join(projects, project, name); pass.Files.Exists(other) {
				if l.Moved == nil {
					l.Moved = map[string]string{}
				}
				path, l.Moved[id] = other, other
				break
			}
		}
	}
	return l.read(pass, path, watched)
}

func idOf(path string) string { return strings.TrimSuffix(filepath.Base(path), ".jsonl") }

// transcript reads one file. parent is the session, for a subagent's.
func (l *library) transcript(pass *agent.Pass, path string, parent *session) *transcript {
	t, _ := l.Transcripts.Read(pass, path,
		func() *transcript { return &transcript{Subagent: parent != nil} },
		func(t *transcript) {
			t.Bill.source = source{id: idOf(path), folder: filepath.Dir(path)}
			if parent != nil {
				t.Bill.source = source{id: idOf(parent.path), parent: &parent.main.Bill}
			}
		})
	return t
}

func (l *library) read(pass *agent.Pass, path string, watched bool) *session {
	s := &session{path: path, main: l.transcript(pass, path, nil), watched: watched}
	if s.main == nil {
		return nil
	}
	s.written = l.Transcripts[path].Position.Stamp.ModTime()
	l.readSubagents(pass, s, filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents"), 0)
	return s
}

// canWait says that writes to the session's transcripts need no haste. Their folder may be watched for another session.
func (s *session) canWait(pass *agent.Pass) {
	pass.Files.CanWait(s.path)
	for _, sub := range s.subagents {
		pass.Files.CanWait(sub.path)
	}
}

// fill copies what the session's files know.
func (s *session) fill(to *board.Session) {
	started := to.StartedAt
	s.main.fill(to)
	if to.StartedAt.IsZero() || !started.IsZero() && started.Before(to.StartedAt) {
		to.StartedAt = started
	}
	if s.main.Undated {
		to.LastActive = s.written
	}
	for _, sub := range s.subagents {
		if sub.LastAt.After(to.LastActive) {
			to.LastActive = sub.LastAt
		}
	}
	subagents, spent := s.tree(nil)
	spent.Merge(s.main.Bill.total())
	if s.side != nil {
		spent.Merge(s.side.Spent)
	}
	to.Transcript, to.Subagents, to.Usage = s.path, subagents, spent.Usage()
}

// task is <home>/tasks/<list>/<n>.json, which the TaskCreate tool writes.
type task struct {
	Status string `json:"status"`
}

// tasks returns the progress of a task list, or nil if it is empty.
func (l *library) tasks(pass *agent.Pass, home, list string) *board.Todo {
	var todo board.Todo
	folder := filepath.Join(home, "tasks", filepath.Base(list))
	for _, name := range pass.List(folder) {
		if !strings.HasSuffix(name, ".json") {
			continue
		}
		if t := l.Tasks.Read(pass, filepath.Join(folder, name)).Value; t != nil && t.Status != "deleted" {
			todo.Total++
			if t.Status == "completed" {
				todo.Done++
			}
		}
	}
	if todo.Total == 0 {
		return nil
	}
	return &todo
}
