package kimi

import (
	"path/filepath"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
)

// Homes implements agent.Accountant. Those of the older Kimi CLI are not among them.
func (k *Kimi) Homes(pass *agent.Pass) []string { return homes.All(pass, &k.memory.Links.Homes) }

// Books implements agent.Accountant.
func (*Kimi) Books(home string) []agent.Book {
	return []agent.Book{{Folder: filepath.Join(home, "sessions"), Depth: 4, Index: 1, Clerk: func(path string) agent.Clerk {
		agents := filepath.Dir(filepath.Dir(path))
		if filepath.Base(path) != "wire.jsonl" || filepath.Base(agents) != "agents" {
			return nil
		}
		return &clerk{folder: filepath.Dir(agents)}
	}}}
}

// clerk reads the wire of a session's main agent or of a subagent, for the ledger.
type clerk struct {
	place  struct{ Model string }
	folder string // the session's
	facts  *state
}

func (k *clerk) Place() any { return &k.place }

func (k *clerk) Add(line []byte, to agent.Entries) {
	record, session := skim.New(line), filepath.Base(k.folder)
	if k.facts == nil {
		facts, _ := agent.ReadJSON[state](filepath.Join(k.folder, "state.json")) // without it, the responses still count
		k.facts = &facts
		to.Account(agent.Account{Session: session, Cwd: facts.Cwd, Title: string(facts.Title)})
	}
	switch string(record.Find("type").Word()) {
	case "llm.request":
		skim.Set(&k.place.Model, record.Find("model").Word())
	case "usage.record":
		reply := replyIn(record, k.place.Model)
		to.Response(agent.Response{Reply: reply, Session: session, Copied: reply.At.Before(time.UnixMilli(k.facts.CreatedAt))})
	}
}
