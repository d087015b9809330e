package pi

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
)

// Homes implements agent.Accountant. It returns the folders of sessions, as those can lie outside any home.
func (c *Pi) Homes(pass *agent.Pass) (folders []string) {
	for _, member := range pass.Members {
		if member.Role == agent.Session {
			c.newClient(pass, member.Process) // which notes such a folder
		}
	}
	for _, home := range homes.All(pass, &c.memory.Homes) {
		folders = append(folders, filepath.Join(home, "sessions"))
	}
	if ours := pass.Getenv(sessionsVariable); filepath.IsAbs(ours) {
		folders = append(folders, pass.Files.Resolve(ours))
	}
	return slices.Compact(slices.Sorted(slices.Values(append(folders, c.memory.Folders...))))
}

// Books implements agent.Accountant.
func (*Pi) Books(folder string) []agent.Book {
	return []agent.Book{{Folder: folder, Depth: 1, Clerk: func(path string) agent.Clerk {
		if name := filepath.Base(path); !strings.HasSuffix(name, ".jsonl") || !strings.Contains(name, "_") {
			return nil
		}
		return new(clerk)
	}}}
}

// clerk reads a transcript for the ledger.
type clerk struct {
	place struct {
		meter
		ID       string
		Prompted bool
	}
}

func (k *clerk) Place() any { return &k.place }

func (k *clerk) Add(line []byte, to agent.Entries) {
	record, p := skim.New(line), &k.place
	kind := string(record.Find("type").Word())
	if kind == "session" || kind == "session_info" || !p.Prompted && kind == "message" {
		var t transcript
		_ = t.Add(line) // a line that it cannot read names nothing
		if p.Prompted = p.Prompted || t.FirstPrompt != ""; kind == "session" {
			p.ID = t.ID
		}
		to.Account(agent.Account{Session: p.ID, Cwd: t.Cwd, Title: t.Name, Prompt: t.FirstPrompt})
	}
	// A line's id is too short to tell it from those of other sessions, and a fork's copy keeps its time.
	if reply, ok := p.take(kind, record); ok && p.ID != "" {
		to.Response(agent.Response{Reply: reply, Session: p.ID, Copied: p.copied(&reply)})
	}
}
