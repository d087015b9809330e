package gemini

import (
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/text"
)

// Homes implements agent.Accountant.
func (g *Gemini) Homes(pass *agent.Pass) []string { return homes.All(pass, &g.memory.Homes) }

// Books implements agent.Accountant.
func (*Gemini) Books(home string) []agent.Book {
	return []agent.Book{{
		Folder: filepath.Join(home, "tmp"), Depth: 3, Index: 1, Skip: []string{"tool-outputs", "checkpoints", "background-processes"},
		Clerk: clerkFor,
	}}
}

// clerkFor takes chats/session-*, and a subagent's chats/<session>/*.jsonl.
func clerkFor(path string) agent.Clerk {
	k, folder, ext := &clerk{path: path}, filepath.Dir(path), filepath.Ext(path)
	switch isSession := filepath.Base(folder) == "chats" && strings.HasPrefix(filepath.Base(path), "session-"); {
	case isSession && ext == ".json":
		return wholeClerk{k}
	case isSession && ext == ".jsonl":
		return k
	case filepath.Base(filepath.Dir(folder)) == "chats" && ext == ".jsonl":
		k.parent = filepath.Base(folder)
		return k
	}
	return nil
}

// clerk reads a transcript for the ledger. What an edit takes out of it was paid for all the same.
type clerk struct {
	place struct {
		ID       string
		Prompted bool
	}
	path, parent string
	to           agent.Entries
}

func (k *clerk) Place() any { return &k.place }

func (k *clerk) Add(line []byte, to agent.Entries) {
	k.to = to
	_ = walk(skim.New(line), k) // a line that cannot be read counts nothing
}

func (k *clerk) header(name []byte, c *skim.Cursor) {
	switch string(name) {
	case "sessionId":
		k.place.ID = c.Text()
	case "summary":
		if k.parent == "" {
			k.to.Account(agent.Account{Session: k.session(), Title: c.Text()})
		}
	}
}

func (k *clerk) message(r *record) error {
	if reply, ok := r.reply(); ok {
		k.to.Response(agent.Response{Reply: reply, ID: r.id, Session: k.session()})
	}
	if k.place.Prompted || k.parent != "" || string(r.kind) != "user" {
		return nil
	}
	if said := textOf(r.content); isTyped(said) {
		k.place.Prompted = true
		k.to.Account(agent.Account{Session: k.session(), Cwd: projectOf(k.path), Prompt: text.Line(skim.Text(said), agent.MaxLine)})
	}
	return nil
}

func (k *clerk) session() string {
	if k.parent != "" {
		return k.parent
	}
	if k.place.ID == "" { // it has lost its header
		k.place.ID = idInLog(k.path)
	}
	return k.place.ID
}

// projectOf returns the folder that a session worked in, or "" if that is not known.
func projectOf(transcript string) string {
	kept := filepath.Dir(filepath.Dir(transcript))
	if root, _ := files.Read(filepath.Join(kept, ".project_root")); len(root) > 0 {
		return strings.TrimSpace(string(root))
	}
	list, _ := agent.ReadJSON[projectList](filepath.Join(filepath.Dir(filepath.Dir(kept)), "projects.json"))
	for cwd, name := range list.Projects {
		if own := filepath.Base(kept); own == name || own == hashOf(cwd) {
			return cwd
		}
	}
	return ""
}

// wholeClerk reads a chat in the older format.
type wholeClerk struct{ lines *clerk }

func (wholeClerk) Place() any { return nil }

func (k wholeClerk) Read(to agent.Entries) error {
	data, _, err := readWhole(k.lines.path)
	k.lines.Add(data, to)
	return err
}
