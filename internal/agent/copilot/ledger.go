package copilot

import (
	"path/filepath"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/skim"
)

// Homes implements agent.Accountant.
func (c *Copilot) Homes(pass *agent.Pass) []string { return homes.All(pass, &c.memory.Homes) }

// Books implements agent.Accountant.
func (*Copilot) Books(home string) []agent.Book {
	return []agent.Book{{Folder: filepath.Join(home, sessionsFolder), Depth: 1, Clerk: func(path string) agent.Clerk {
		switch filepath.Base(path) {
		case eventsFile:
			return &clerk{session: filepath.Base(filepath.Dir(path))}
		case workspaceFile:
			return workspaceClerk(path)
		}
		return nil
	}}}
}

// clerk reads a session's events for the ledger.
type clerk struct {
	place   struct{ Born time.Time }
	session string
}

func (k *clerk) Place() any { return &k.place }

func (k *clerk) Add(line []byte, to agent.Entries) {
	if kind := string(skim.New(line).Find("type").Word()); kind != "session.start" && kind != "session.usage_record" {
		return
	}
	var ev event
	switch ok, _ := ev.parse(line); {
	case !ok:
	case string(ev.kind) == "session.usage_record":
		to.Response(agent.Response{Reply: ev.reply(), ID: ev.id, Session: k.session, Copied: ev.at.Before(k.place.Born)})
	case len(ev.agent) == 0:
		k.place.Born = ev.at
	}
}

// workspaceClerk reads a session's folder and title.
type workspaceClerk string

func (workspaceClerk) Place() any { return nil }

func (k workspaceClerk) Read(to agent.Entries) error {
	data, err := files.Read(string(k))
	w := workspaceIn(data)
	to.Account(agent.Account{Session: filepath.Base(filepath.Dir(string(k))), Cwd: w.Cwd, Title: w.Name})
	return err
}
