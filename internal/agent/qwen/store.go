package qwen

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/gemini/family"
	"github.com/flocktop/flocktop/internal/board"
)

// store holds the files that have been read.
type store struct {
	Registry    agent.Documents[entry]
	Transcripts agent.Logs[*transcript]
	Metas       agent.Documents[subagentMeta]
}

// subagentMeta is agent-<id>.meta.json.
type subagentMeta struct {
	Kind      agent.Line `json:"agentType"`
	Task      agent.Line `json:"description"`
	Model     agent.Line `json:"model"`
	Parent    string     `json:"parentAgentId"`
	Status    string     `json:"status"`
	CreatedAt time.Time  `json:"createdAt"`
}

func (st *store) sweep() {
	st.Registry.Sweep()
	st.Transcripts.Sweep()
	st.Metas.Sweep()
}

// projectIn returns the folder for a working directory, whose name has a dash for each UTF-16 unit but letters and digits.
func projectIn(root, cwd string) string {
	var name strings.Builder
	for _, r := range cwd {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			name.WriteRune(r)
		} else {
			name.WriteString(strings.Repeat("-", utf16.RuneLen(r)))
		}
	}
	return filepath.Join(root, "projects", name.String())
}

func pathOf(project, id string) string { return filepath.Join(project, "chats", id+".jsonl") }

func subagentsOf(s *family.Session) string {
	return filepath.Join(filepath.Dir(filepath.Dir(s.Path)), "subagents", s.ID)
}

func idsIn(pass *agent.Pass, project string) (ids []string) {
	for _, name := range pass.List(filepath.Join(project, "chats")) {
		if id, ok := strings.CutSuffix(name, ".jsonl"); ok && agent.LooksLikeID(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func writtenSince(pass *agent.Pass, project, id string, since time.Time) bool {
	stamp, err := pass.Files.Stat(pathOf(project, id))
	return err == nil && !stamp.ModTime().Before(since)
}

func (st *store) transcript(pass *agent.Pass, path string) *transcript {
	t, _ := st.Transcripts.Read(pass, path, func() *transcript { return new(transcript) }, nil)
	return t
}

// session returns nil if it has no transcript.
func (st *store) session(pass *agent.Pass, project, id string) *family.Session {
	path := pathOf(project, id)
	t := st.transcript(pass, path)
	if t == nil {
		return nil
	}
	stamp, _ := pass.Files.Stat(path) // one that has just gone was written long ago, as far as that matters
	return &family.Session{Chat: &t.Chat, ID: id, Path: path, Written: stamp.ModTime()}
}

// complete adds a session's subagents, and returns its fold. The session is one that has a transcript.
func (st *store) complete(pass *agent.Pass, s *family.Session) *transcript {
	t := st.transcript(pass, s.Path)
	for _, name := range pass.List(subagentsOf(s)) {
		stem, isMeta := strings.CutSuffix(name, ".meta.json")
		if !isMeta {
			continue
		}
		doc := st.Metas.Read(pass, filepath.Join(subagentsOf(s), name))
		if doc.Damage != "" {
			pass.Note("%s", doc.Damage)
		}
		if doc.Value == nil {
			continue
		}
		id := strings.TrimPrefix(stem, "agent-")
		var sub family.Subagent
		sub.Subagent = agent.Subagent{Parent: doc.Value.Parent, Spent: t.BySubagent[id], Subagent: board.Subagent{
			ID: id, Name: string(doc.Value.Kind), Task: string(doc.Value.Task), State: board.Ended, Model: string(doc.Value.Model),
			StartedAt: cmp.Or(doc.Value.CreatedAt, doc.At), LastActive: doc.At, Transcript: filepath.Join(subagentsOf(s), stem+".jsonl"),
		}}
		switch doc.Value.Status {
		case "running":
			sub.State = board.Working
			if own := st.transcript(pass, sub.Transcript); own != nil {
				sub.Calls, sub.Todo = own.Calls, own.Todo
			}
		case "completed":
			sub.Outcome = board.Completed
		case "failed":
			sub.Outcome = board.Failed
		case "cancelled":
			sub.Outcome = board.Stopped
		}
		s.Subagents = append(s.Subagents, sub)
	}
	slices.SortStableFunc(s.Subagents, func(a, b family.Subagent) int { return a.StartedAt.Compare(b.StartedAt) })
	return t
}
