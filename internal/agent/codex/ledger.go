package codex

import (
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
)

// Homes implements agent.Accountant.
func (c *Codex) Homes(pass *agent.Pass) []string { return homes.All(pass, &c.memory.Homes) }

// Books implements agent.Accountant.
func (*Codex) Books(home string) []agent.Book {
	return []agent.Book{
		{Folder: filepath.Join(home, "sessions"), Depth: 3, Index: 2, Clerk: clerkFor},
		{Folder: filepath.Join(home, "archived_sessions"), Clerk: clerkFor},
		{Folder: home, Clerk: func(path string) agent.Clerk {
			if filepath.Base(path) != nameIndexName {
				return nil
			}
			return nameClerk{}
		}},
	}
}

func clerkFor(path string) agent.Clerk {
	switch id := threadIn(filepath.Base(path)); {
	case id == "" || strings.HasSuffix(path, ".json"): // the oldest format has no counts
		return nil
	case strings.HasSuffix(path, ".zst"):
		return archiveClerk{path: path, thread: id}
	default:
		return &clerk{thread: id}
	}
}

// clerk reads a rollout for the ledger, with the board's own fold.
type clerk struct {
	thread  string
	place   place
	rollout *rollout
	told    agent.Account
}

// place is the part of a rollout that decides what is billed.
type place struct {
	ID, Model                  string
	Itemised, Copying, Bounded bool
	Begun                      bool
	Running                    counts
	SkipBelow                  int64
	LastAt                     time.Time
}

func (k *clerk) Place() any {
	if ro := k.rollout; ro != nil {
		k.place = place{ro.ID, ro.Model, ro.Itemised, ro.Copying, ro.Bounded, ro.Phase != agent.Unstarted, ro.Running, ro.SkipBelow, ro.LastAt}
	}
	return &k.place
}

func (k *clerk) Add(line []byte, to agent.Entries) {
	if p := &k.place; k.rollout == nil {
		k.rollout = &rollout{ID: p.ID, Model: p.Model, Copying: p.Copying, Bounded: p.Bounded, SkipBelow: p.SkipBelow}
		k.rollout.Itemised, k.rollout.Running, k.rollout.LastAt = p.Itemised, p.Running, p.LastAt
		if p.Begun {
			k.rollout.Phase = agent.Done
		}
		k.rollout.report = func(r agent.Response) {
			r.Session = k.thread
			to.Response(r)
		}
	}
	ro := k.rollout
	_ = ro.Add(line) // a damaged line costs that line alone
	ro.Calls, ro.Spawns = nil, nil
	if now := (agent.Account{Session: k.thread, Parent: ro.Parent, Cwd: ro.Cwd, Title: ro.Name, Prompt: ro.FirstPrompt}); now != k.told {
		k.told = now
		to.Account(now)
	}
}

// archiveClerk reads a compressed rollout.
type archiveClerk struct{ path, thread string }

// unpacking lets one archive be read at a time, as each may need a large window.
var unpacking sync.Mutex

func (archiveClerk) Place() any { return nil }

func (a archiveClerk) Read(to agent.Entries) error {
	unpacking.Lock()
	defer unpacking.Unlock()
	k := clerk{thread: a.thread}
	return compressedLines(a.path, func(line []byte) { k.Add(line, to) })
}

// nameClerk reads the index of threads' names.
type nameClerk struct{}

func (nameClerk) Place() any { return nil }

func (nameClerk) Add(line []byte, to agent.Entries) {
	if id, name, err := parseName(line); err == nil {
		to.Account(agent.Account{Session: id, Title: name})
	}
}
