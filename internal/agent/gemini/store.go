package gemini

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/gemini/family"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/skim"
)

// idInName is how much of a session's id is in the name of its file.
const idInName = 8

// store holds the files that have been read.
type store struct {
	Projects    agent.Documents[projectList]
	Transcripts agent.Logs[*transcript]
	Wholes      map[string]*whole
}

// projectList is projects.json: the name under tmp/ of each folder.
type projectList struct {
	Projects map[string]string `json:"projects"`
}

// whole is a chat in the older format: one JSON object, which is rewritten.
type whole struct {
	Stamp files.Stamp
	Fold  *transcript // the last good one
	Torn  bool

	used bool
}

// session is a transcript, and where it lies.
type session struct {
	family.Session
	fold *transcript
}

func (st *store) sweep() {
	st.Projects.Sweep()
	st.Transcripts.Sweep()
	maps.DeleteFunc(st.Wholes, func(_ string, w *whole) bool {
		unused := !w.used
		w.used = false
		return unused
	})
}

func (st *store) projects(pass *agent.Pass, home string) map[string]string {
	doc := st.Projects.Read(pass, filepath.Join(home, "projects.json"))
	if doc.Damage != "" {
		pass.Problem("%s", doc.Damage)
	}
	if doc.Value == nil {
		return nil
	}
	return doc.Value.Projects
}

// hashOf is the name that older versions give a folder.
func hashOf(cwd string) string {
	sum := sha256.Sum256([]byte(cwd))
	return hex.EncodeToString(sum[:])
}

func chatsIn(home, name string) string { return filepath.Join(home, "tmp", name, "chats") }

// sessions reads those in a folder of chats that were written since a time, and those with one of some ids.
func (st *store) sessions(pass *agent.Pass, folder string, since time.Time, ids ...string) (found []*session) {
	for _, name := range pass.List(folder) {
		if ext := filepath.Ext(name); !strings.HasPrefix(name, "session-") || ext != ".jsonl" && ext != ".json" {
			continue
		}
		path := filepath.Join(folder, name)
		stamp, err := pass.Files.Stat(path)
		named := func(id string) bool { return len(id) > idInName && strings.Contains(name, "-"+id[:idInName]+".") }
		if err != nil || stamp.ModTime().Before(since) && !slices.ContainsFunc(ids, named) {
			continue
		}
		t := st.transcript(pass, path)
		if t != nil && t.ID == "" && !t.Empty() {
			t.ID, t.Headerless = idInLog(path), true
		}
		switch {
		case t == nil || t.IsSubagent:
		case t.ID != "":
			found = append(found, &session{family.Session{
				Chat: &t.Chat, ID: t.ID, Path: path, Written: stamp.ModTime(), HidesCalls: filepath.Ext(name) == ".json", Lost: t.Headerless,
			}, t})
		case stamp.Size > 0 && t.LastAt.IsZero() && pass.Now.Sub(stamp.ModTime()) > time.Second:
			pass.Problem("%s names no session: it is damaged, or not as Gemini CLI %s writes it", path, knownVersion)
		}
	}
	return found
}

// distinct keeps the fullest of the files that have one id. A resume can make a second, and an upgrade a copy.
func distinct(sessions []*session) []*session {
	slices.SortStableFunc(sessions, func(a, b *session) int {
		if a.ID != b.ID {
			return strings.Compare(a.ID, b.ID)
		}
		if more := len(b.fold.Billed.Hashes) - len(a.fold.Billed.Hashes); more != 0 {
			return more
		}
		return b.Written.Compare(a.Written)
	})
	return slices.CompactFunc(sessions, func(a, b *session) bool { return a.ID == b.ID })
}

func (st *store) transcript(pass *agent.Pass, path string) *transcript {
	if filepath.Ext(path) == ".json" {
		return st.whole(pass, path)
	}
	t, _ := st.Transcripts.Read(pass, path, func() *transcript { return new(transcript) }, nil)
	return t
}

func (st *store) whole(pass *agent.Pass, path string) *transcript {
	if st.Wholes == nil {
		st.Wholes = map[string]*whole{}
	}
	if st.Wholes[path] == nil {
		st.Wholes[path] = new(whole)
	}
	w := st.Wholes[path]
	w.used = true
	if stamp, err := pass.Files.Stat(path); err == nil && stamp != w.Stamp {
		if err := w.read(path); err != nil {
			pass.Problem("%v", err)
		}
	}
	if w.Torn && pass.Now.Sub(w.Stamp.ModTime()) > time.Second { // else it is being written
		pass.Problem("%s is half-written or not JSON", path)
	}
	return w.Fold
}

func (w *whole) read(path string) error {
	data, stamp, err := readWhole(path)
	if err != nil {
		return err
	}
	t, c := new(transcript), skim.New(data)
	if w.Stamp, w.Torn = stamp, c.Peek() != '{' || walk(c, t) != nil; !w.Torn {
		t.Settle()
		t.Resumed = true // this format does not tell
		w.Fold = t
	}
	return nil
}

func (s *session) subagentFolder() string {
	return filepath.Join(filepath.Dir(s.Path), filepath.Base(s.ID))
}

// addSubagents reads a session's subagents, whose tokens are only in their own files.
func (st *store) addSubagents(pass *agent.Pass, s *session) {
	parent := s.fold
	s.Chat = new(parent.Chat) // the fold keeps its own sum
	for _, name := range pass.List(s.subagentFolder()) {
		id, isTranscript := strings.CutSuffix(name, ".jsonl")
		if !isTranscript {
			continue
		}
		t := st.transcript(pass, filepath.Join(s.subagentFolder(), name))
		if t == nil {
			continue
		}
		sub := agent.Subagent{Spent: t.Spent, Subagent: board.Subagent{
			ID: id, Task: t.FirstPrompt, State: board.Ended, Outcome: board.Stopped,
			Model: t.Model, StartedAt: t.StartedAt, LastActive: t.LastAt, Todo: t.Todo, Transcript: filepath.Join(s.subagentFolder(), name),
		}}
		// A call names its subagent only once that is over.
		if at := slices.IndexFunc(parent.Spawns, func(sp spawn) bool { return sp.Agent == id || sp.Agent == "" && sp.Task == t.FirstPrompt }); at >= 0 {
			sub.Name = parent.Spawns[at].Name
		}
		switch {
		case t.Outcome() != "":
			sub.Outcome = t.Outcome()
		case slices.ContainsFunc(parent.Calls, func(call agent.Call) bool { return !call.At.After(t.StartedAt) }):
			sub.State, sub.Outcome = board.Working, ""
		}
		s.Spent.Merge(t.Spent)
		s.Subagents = append(s.Subagents, family.Subagent{Subagent: sub, Calls: t.Calls})
	}
	slices.SortStableFunc(s.Subagents, func(a, b family.Subagent) int { return a.StartedAt.Compare(b.StartedAt) })
}
