package qwen

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
)

// Homes implements agent.Accountant. It adds the folders that transcripts are moved to.
func (q *Qwen) Homes(pass *agent.Pass) []string {
	all, moved := homes.All(pass, &q.memory.Homes), []string{pass.Getenv(runtimeVariable)}
	for _, member := range pass.Members {
		moved = append(moved, movedTo(pass, member.Process, member.Cwd()))
	}
	for _, folder := range moved {
		if filepath.IsAbs(folder) && !slices.Contains(all, folder) {
			all = append(all, folder)
		}
	}
	return all
}

// Books implements agent.Accountant. A subagent's responses are in its session's transcript.
func (*Qwen) Books(home string) []agent.Book {
	return []agent.Book{{
		Folder: filepath.Join(home, "projects"), Depth: 3, Index: 1, Skip: []string{"subagents", "memory"},
		Clerk: func(path string) agent.Clerk {
			if id, ok := strings.CutSuffix(filepath.Base(path), ".jsonl"); ok && agent.LooksLikeID(id) {
				return &clerk{session: id}
			}
			return nil
		},
	}}
}

// clerk reads a transcript for the ledger.
type clerk struct {
	place   struct{ Prompted bool }
	session string
}

func (k *clerk) Place() any { return &k.place }

func (k *clerk) Add(line []byte, to agent.Entries) {
	if kind := string(skim.New(line).Find("type").Word()); kind != "system" && (kind != "user" || k.place.Prompted) {
		return
	}
	var r record
	switch ok, _ := r.parse(line); {
	case !ok:
	case string(r.kind) == "user", string(r.subtype) == "custom_title":
		var t transcript
		_ = t.Add(line) // it has been parsed once
		k.place.Prompted = k.place.Prompted || t.FirstPrompt != ""
		to.Account(agent.Account{Session: k.session, Cwd: t.Cwd, Title: t.Title, Prompt: t.FirstPrompt})
	default:
		if event := skim.New(r.system).Find("uiEvent"); string(event.Find("event.name").Word()) == responseEvent {
			to.Response(agent.Response{Reply: replyIn(event, r.at), ID: r.id, Session: k.session, Copied: r.copied})
		}
	}
}
