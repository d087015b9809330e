package cursor

import (
	"cmp"
	"crypto/md5" //nolint:gosec // Cursor names its folders so
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/stored"
	"github.com/flocktop/flocktop/internal/board"
)

type store struct {
	Metas       agent.Documents[meta]
	Transcripts agent.Logs[*transcript]
}

// meta is a chat's meta.json.
type meta struct {
	Cwd        string     `json:"cwd"`
	Title      agent.Line `json:"title"`
	CreatedAt  int64      `json:"createdAtMs"`
	IsSubagent bool       `json:"isSubagent"`
}

func (s *store) sweep() {
	s.Metas.Sweep()
	s.Transcripts.Sweep()
}

// List implements stored.Store.
func (s *store) List(pass *agent.Pass, query stored.Query) []stored.Entry {
	chats := filepath.Join(query.Home, "chats")
	folders := []string{fmt.Sprintf("%x", md5.Sum([]byte(query.Cwd)))} //nolint:gosec // as above
	if query.Cwd == "" {
		folders = pass.List(chats)
	}
	var entries []stored.Entry
	for _, folder := range folders {
		for _, id := range pass.List(filepath.Join(chats, folder)) {
			entry := stored.Entry{Stored: agent.Stored{ID: id}, Home: query.Home, Cwd: query.Cwd, Path: filepath.Join(chats, folder, id, "meta.json")}
			doc := s.Metas.Read(pass, entry.Path)
			if entry.LastActive = doc.At; doc.Value != nil {
				if doc.Value.IsSubagent {
					continue
				}
				entry.Cwd = cmp.Or(entry.Cwd, doc.Value.Cwd)
			}
			if stamp, err := pass.Files.Stat(transcriptOf(pass, &entry)); err == nil && stamp.ModTime().After(entry.LastActive) {
				entry.LastActive = stamp.ModTime()
			}
			if doc.Damage != "" {
				pass.Note("%s", doc.Damage)
			}
			entries = append(entries, entry)
		}
	}
	return entries
}

// transcriptOf also looks in the usual home, as moving the settings may leave the projects there.
func transcriptOf(pass *agent.Pass, entry *stored.Entry) string {
	project := strings.Join(strings.FieldsFunc(entry.Cwd, func(r rune) bool {
		return (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}), "-")
	below := filepath.Join("projects", project, "agent-transcripts", entry.ID, entry.ID+".jsonl")
	if path := filepath.Join(entry.Home, below); pass.Files.Exists(path) {
		return path
	}
	return filepath.Join(pass.UserHome, homes.Default, below)
}

// Read implements stored.Store.
func (s *store) Read(pass *agent.Pass, entry *stored.Entry, o *agent.Observation) (talk *agent.Conversation) {
	path := transcriptOf(pass, entry)
	if o.Process != nil {
		pass.Files.Watch(filepath.Dir(path))
	}
	if t, ok := s.Transcripts.Read(pass, path, func() *transcript { return new(transcript) }, nil); ok {
		// Its lines have no times.
		talk = new(t.Conversation)
		if stamp, err := pass.Files.Stat(path); err == nil {
			talk.LastAt, talk.PhaseAt = stamp.ModTime(), stamp.ModTime()
		}
		talk.Fill(&o.Session)
		o.Transcript, o.Signals = path, signals(pass, talk, o)
	}
	if m := s.Metas.Read(pass, entry.Path).Value; m != nil {
		if o.Title = cmp.Or(string(m.Title), o.Title); m.CreatedAt > 0 {
			o.StartedAt = time.UnixMilli(m.CreatedAt).UTC()
		}
	}
	return talk
}

func signals(pass *agent.Pass, talk *agent.Conversation, o *agent.Observation) []agent.Signal {
	recorded := talk.Signal("transcript")
	if !talk.Active() {
		return []agent.Signal{recorded}
	}
	// With no tool results, nothing tells a model at work from a tool.
	recorded.Reason, recorded.Saw = "", "the last turn has no end"
	if o.Process != nil {
		if screen, _ := pass.Screen(o.Process, agent.Loosely); strings.Contains(screen, "Run (once) (y)") {
			return []agent.Signal{recorded, {
				Source: "screen", Saw: "it asks to run a command", Trust: agent.Shown, State: board.Waiting, Reason: board.Permission, Since: talk.LastAt,
			}}
		}
	}
	return []agent.Signal{recorded}
}
