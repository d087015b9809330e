package kimi

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/stored"
	"github.com/flocktop/flocktop/internal/board"
)

const mainAgent = "main"

type store struct {
	States agent.Documents[state]
	Wires  agent.Logs[*wire]
}

// state is a session's state.json.
type state struct {
	Cwd       string     `json:"cwd"`
	Title     agent.Line `json:"title"`
	CreatedAt int64      `json:"createdAt"`
}

func (s *store) sweep() {
	s.States.Sweep()
	s.Wires.Sweep()
}

func wirePath(session, name string) string {
	return filepath.Join(session, "agents", name, "wire.jsonl")
}

// List implements stored.Store. A folder's sessions are in wd_<its name>_<a hash of its path>.
func (*store) List(pass *agent.Pass, query stored.Query) []stored.Entry {
	root, sum := filepath.Join(query.Home, "sessions"), sha256.Sum256([]byte(strings.TrimRight(filepath.ToSlash(query.Cwd), "/")))
	ending := fmt.Sprintf("_%x", sum[:6])
	var entries []stored.Entry
	for _, folder := range pass.List(root) {
		if !strings.HasPrefix(folder, "wd_") || query.Cwd != "" && !strings.HasSuffix(folder, ending) {
			continue
		}
		if query.Cwd != "" {
			pass.Files.Watch(filepath.Join(root, folder))
		}
		for _, id := range pass.List(filepath.Join(root, folder)) {
			path := filepath.Join(root, folder, id)
			if stamp, err := pass.Files.Stat(wirePath(path, mainAgent)); err == nil {
				entries = append(entries, stored.Entry{Stored: agent.Stored{ID: id, LastActive: stamp.ModTime()}, Home: query.Home, Cwd: query.Cwd, Path: path})
			}
		}
	}
	return entries
}

// Read implements stored.Store.
func (s *store) Read(pass *agent.Pass, entry *stored.Entry, o *agent.Observation) *agent.Conversation {
	doc := s.States.Read(pass, filepath.Join(entry.Path, "state.json"))
	if doc.Damage != "" {
		pass.Note("%s", doc.Damage)
	}
	facts := cmp.Or(doc.Value, new(state))
	read := func(name string) (*wire, bool) {
		path := wirePath(entry.Path, name)
		if known := s.Wires[path]; o.Process != nil && (name == mainAgent || known == nil || known.Fold.Active()) {
			pass.Files.Watch(filepath.Dir(path))
		}
		return s.Wires.Read(pass, path, func() *wire { return &wire{Born: time.UnixMilli(facts.CreatedAt)} }, nil)
	}
	o.Cwd, o.Title, o.Transcript = facts.Cwd, string(facts.Title), wirePath(entry.Path, mainAgent)
	main, ok := read(mainAgent)
	if !ok {
		return nil
	}
	if main.Protocol != "" && !strings.HasPrefix(main.Protocol, "1.") {
		pass.Problem("%s has the format %s, and flocktop knows only 1.x", o.Transcript, main.Protocol)
		return nil
	}
	main.fill(o)
	o.Title, o.Subagents = cmp.Or(string(facts.Title), o.Title), []board.Subagent{}
	spent := main.Tally
	for _, name := range pass.List(filepath.Join(entry.Path, "agents")) {
		if name == mainAgent {
			continue
		}
		if sub, ok := read(name); ok {
			spent.Merge(sub.Tally)
			addSubagent(o, name, sub)
		}
	}
	if spent.Total() > 0 {
		o.Usage = spent.Usage()
	}
	return &main.Conversation
}

func addSubagent(o *agent.Observation, name string, w *wire) {
	sub := board.Subagent{ID: name, Name: w.Profile, Task: w.FirstPrompt, State: board.Ended, Outcome: w.Outcome(), Usage: w.Tally.Usage()}
	if o.Process != nil && w.Active() && w.LastAt.After(o.Process.StartedAt) {
		signal := w.signal()
		if sub.State = signal.State; signal.State == board.Working {
			signal.Reason, signal.Saw = board.Subagents, "a subagent's turn is open"
		}
		o.Signals = append(o.Signals, signal)
	}
	o.Subagents = append(o.Subagents, sub)
}
