package grok

import (
	"fmt"
	"path/filepath"

	"github.com/flocktop/flocktop/internal/agent"
)

// Homes implements agent.Accountant.
func (g *Grok) Homes(pass *agent.Pass) []string { return homes.All(pass, &g.memory.Homes) }

// Books implements agent.Accountant.
func (*Grok) Books(home string) []agent.Book {
	return []agent.Book{{Folder: filepath.Join(home, "sessions"), Depth: 2, Index: 1, Clerk: func(path string) agent.Clerk {
		if name := filepath.Base(path); name != billFile && name != summaryFile {
			return nil
		}
		return clerk(path)
	}}}
}

// clerk reads a session's bill, or its summary, which can get a title after the last turn.
type clerk string

func (clerk) Place() any { return nil }

func (k clerk) Read(to agent.Entries) error {
	dir := filepath.Dir(string(k))
	about, err := agent.ReadJSON[summary](filepath.Join(dir, summaryFile))
	if err != nil || about.isSubagent() { // its parent's bill has it
		return err
	}
	session := filepath.Base(dir)
	if to.Account(agent.Account{Session: session, Cwd: about.Info.Cwd, Title: string(about.Title)}); filepath.Base(string(k)) != billFile {
		return nil
	}
	b, err := agent.ReadJSON[bill](string(k))
	var id []byte
	for i, reply := range b.replies {
		// A fork's copy of a turn has the same time, to the nanosecond.
		id = fmt.Appendf(id[:0], "%d %s %d", reply.At.UnixNano(), reply.Model, i)
		to.Response(agent.Response{Reply: *reply, ID: id, Session: session, Copied: about.copied(reply)})
	}
	return err
}
