package claude

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
)

// Homes implements agent.Accountant.
func (c *Claude) Homes(pass *agent.Pass) []string { return homes.All(pass, &c.memory.Homes) }

// Books implements agent.Accountant.
func (*Claude) Books(home string) []agent.Book {
	projects := filepath.Join(home, "projects")
	return []agent.Book{{
		Folder: projects, Depth: 3 + maxNesting, Skip: []string{"tool-results", "memory"},
		Clerk: func(path string) agent.Clerk { return clerkFor(projects, path) },
	}}
}

// clerkFor takes <project>/<session>.jsonl, and what lies below <project>/<session>/.
func clerkFor(projects, path string) agent.Clerk {
	_, rest, _ := strings.Cut(path[len(projects)+1:], string(filepath.Separator))
	session, _, below := strings.Cut(rest, string(filepath.Separator))
	switch name := filepath.Base(path); {
	case below && name == sideCallsName:
		return &sideClerk{session: session}
	case rest == "" || !strings.HasSuffix(name, ".jsonl"):
		return nil
	case below:
		return &clerk{source: source{id: session, parent: new(bill)}}
	case strings.HasPrefix(name, "agent-"): // early versions: only its records name its session
		return &clerk{source: source{parent: new(bill)}}
	}
	return &clerk{source: source{id: idOf(path), folder: filepath.Dir(path)}}
}

// clerk reads a transcript for the ledger.
type clerk struct {
	place struct {
		lineage
		Model            string
		Begun            bool // it has had a reply of its own
		Placed, Prompted bool // its folder and its first prompt are reported
		Named            bool // by the user, which outranks later titles
	}
	source source
	record record
}

func (k *clerk) Place() any { return &k.place }

func (k *clerk) Add(line []byte, to agent.Entries) {
	c, r, p := skim.New(line), &k.record, &k.place
	extent := r.parse(c, 0)
	if extent == repeatOnly {
		return
	}
	if r.billed {
		r.last.entered = r.last.entered[:0]
	}
	if c.Err() != nil {
		return
	}
	if k.source.id == "" {
		k.source.id = string(r.sessionID)
	}
	if reply, ok := r.reply(p.Model); ok {
		copied := p.isCopy(r, k.source, p.Begun)
		p.Model, p.Begun = reply.Model, p.Begun || !copied
		to.Response(agent.Response{Reply: reply, ID: r.messageID, Session: k.source.id, Copied: copied})
		if !copied {
			r.last.entered = append(r.last.entered, r.messageID...)
		}
	}
	if k.source.parent == nil && extent != resultOnly && !r.sidechain {
		k.describe(line, to)
	}
}

// describe gives the few lines that can name the session to the board's own reader.
func (k *clerk) describe(line []byte, to agent.Entries) {
	r, p := &k.record, &k.place
	kind := string(r.kind)
	if kind == "custom-title" || kind == "ai-title" && !p.Named || kind == "user" && !p.Prompted || r.cwd != nil && !p.Placed {
		var t transcript
		_ = t.Add(line) // a line that it cannot read names nothing
		if p.Placed {
			t.Cwd = ""
		}
		p.Placed, p.Prompted, p.Named = p.Placed || t.Cwd != "", p.Prompted || t.FirstPrompt != "", p.Named || t.CustomTitle != ""
		to.Account(agent.Account{Session: k.source.id, Cwd: t.Cwd, Title: cmp.Or(t.CustomTitle, t.AITitle), Prompt: t.FirstPrompt})
	}
}

// sideClerk reads the requests that the CLI makes on its own account.
type sideClerk struct {
	place   struct{ Model string }
	session string
}

func (k *sideClerk) Place() any { return &k.place }

func (k *sideClerk) Add(line []byte, to agent.Entries) {
	calls := sideCalls{Model: k.place.Model}
	if reply, ok := calls.take(line); ok {
		maker := skim.New(line).Find("sessionId").Word()
		to.Response(agent.Response{Reply: reply, Session: k.session, Copied: len(maker) > 0 && string(maker) != k.session})
	}
	k.place.Model = calls.Model
}
