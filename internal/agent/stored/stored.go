// Package stored is what the readers share whose agent keeps sessions by folder, and names no pid.
// It ties processes to sessions and lists the ended ones; each agent supplies a Store.
package stored

import (
	"cmp"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
)

// Store reads one format.
type Store interface {
	// List returns a home's sessions, without subagents. It may return more than was asked for.
	List(pass *agent.Pass, query Query) []Entry
	// Read fills in what the store has of a session, and returns its conversation if there is one.
	Read(pass *agent.Pass, entry *Entry, o *agent.Observation) *agent.Conversation
}

// Query selects sessions.
type Query struct {
	Home  string
	Cwd   string // empty for every folder
	Since time.Time
}

// Entry is a session as it is listed.
type Entry struct {
	agent.Stored
	Home string
	Cwd  string // empty if the store does not say
	Path string
	// Closed means that the store marks its end.
	Closed bool
}

// Reader makes Observations from a Store.
type Reader struct {
	Identity *agent.Identity
	Launch   *agent.Launch
	Homes    agent.Homes
	// HomeOf, if set, takes the place of Homes.Of.
	HomeOf func(*agent.Pass, *proc.Process) string
	Store  Store
	Memory *Memory

	mayLive map[string]bool
}

// Memory is what a Reader keeps from one run to the next.
type Memory struct {
	Pairs agent.Pairs
	Homes []string
}

type place struct{ home, cwd string }

// Observe returns a row for each of these members that is a session. With none, it reads nothing.
func (r *Reader) Observe(pass *agent.Pass, members []agent.Member) []agent.Observation {
	var places []place
	groups, folders := map[place][]*proc.Process{}, map[string]int{}
	for _, member := range members {
		if member.Role != agent.Session {
			continue
		}
		at := place{r.homeOf(pass, member.Process), member.Cwd()}
		if groups[at] == nil {
			places = append(places, at)
			if folders[at.home]++; folders[at.home] == 1 {
				pass.Looked(at.home, pass.Files.Exists(at.home), "the home of a running session")
			}
		}
		groups[at] = append(groups[at], member.Process)
		if r.Homes.Fact(pass, nil, at.home).Value != "" && !slices.Contains(r.Memory.Homes, at.home) {
			r.Memory.Homes = append(r.Memory.Homes, at.home)
		}
	}
	var seen []agent.Observation
	r.mayLive = map[string]bool{}
	for _, at := range places {
		seen = append(seen, r.observeIn(pass, at, groups[at], folders[at.home] == 1)...)
	}
	r.Memory.Pairs.Sweep()
	return seen
}

func (r *Reader) homeOf(pass *agent.Pass, p *proc.Process) string {
	if r.HomeOf != nil {
		return r.HomeOf(pass, p)
	}
	return r.Homes.Of(pass, p)
}

// observeIn takes the processes of one folder. alone means that no other folder has any with this home.
func (r *Reader) observeIn(pass *agent.Pass, at place, group []*proc.Process, alone bool) []agent.Observation {
	entries := map[string]*Entry{}
	var open []agent.Stored
	if at.cwd != "" {
		for _, entry := range r.Store.List(pass, Query{at.home, at.cwd, agent.OldestStart(group)}) {
			entries[entry.ID] = &entry
			if !entry.Closed && (files.Same(entry.Cwd, at.cwd) || entry.Cwd == "" && alone) {
				open = append(open, entry.Stored)
			}
		}
	}
	pairs := r.pair(pass, group, open, entries)
	seen := make([]agent.Observation, len(group))
	for i, p := range group {
		o, pair := &seen[i], pairs[p]
		o.Process = p
		if entry := entries[pair.ID]; entry != nil {
			r.readLive(pass, entry, o)
		}
		o.ID, o.Cwd, o.StartedAt = pair.ID, cmp.Or(at.cwd, o.Cwd), cmp.Or(o.StartedAt, p.StartedAt)
		o.Linked(pair.Link, "store", pair.Why)
		o.Setup.Home = r.Homes.Fact(pass, p, at.home)
		args, _ := r.Identity.Match(p)
		if !o.Setup.Mode.Known {
			r.Launch.FillMode(&o.Setup, args)
		}
		r.fillResume(pass, at.home, o)
		r.mayLive[pair.ID] = true
		for _, s := range open {
			r.mayLive[s.ID] = r.mayLive[s.ID] || pair.Link == board.Ambiguous && s.LastActive.After(p.StartedAt.Add(-agent.StartSlack))
		}
	}
	return seen
}

func (r *Reader) readLive(pass *agent.Pass, entry *Entry, o *agent.Observation) {
	talk := r.Store.Read(pass, entry, o)
	switch {
	case talk == nil:
	case talk.Phase != agent.Unstarted && talk.PhaseAt.Before(o.Process.StartedAt.Add(-agent.StartSlack)):
		// However that turn stands, it was an earlier process's.
		o.Signals = []agent.Signal{{Source: "store", Saw: "no turn since this process began", Trust: agent.Recorded, State: board.Idle, Since: o.Process.StartedAt}}
	case talk.Phase == agent.Done:
		o.Finished = talk.PhaseAt
	}
}

func (r *Reader) fillResume(pass *agent.Pass, home string, o *agent.Observation) {
	if args := r.Launch.ResumeArgs(o.ID); args != nil {
		o.Resume = r.Homes.Command(pass, home, o.Cwd, args...)
	}
}

// Ended returns the sessions that no process may have.
func (r *Reader) Ended(pass *agent.Pass, query agent.History) []agent.Observation {
	var ended []agent.Observation
	// Observe has noted the processes' homes, and knows which of them use this store.
	standing := *pass
	standing.Members = nil
	homes := r.Homes.All(&standing, &r.Memory.Homes)
	for _, home := range homes {
		for _, entry := range r.Store.List(pass, Query{Home: home, Since: query.Since}) {
			if r.mayLive[entry.ID] || entry.LastActive.Before(query.Since) || !query.Wants(entry.ID) {
				continue
			}
			var o agent.Observation
			end := agent.Signal{Source: "process", Saw: "no process has it", State: board.Ended, Reason: board.Exited, Since: entry.LastActive}
			if talk := r.Store.Read(pass, &entry, &o); talk != nil && talk.Active() && !entry.Closed {
				end.Reason, end.Saw = board.Crashed, "no process has it, and its last turn is open"
			}
			o.ID, o.Cwd, o.Link, o.Signals = entry.ID, cmp.Or(o.Cwd, entry.Cwd), board.Unlinked, []agent.Signal{end}
			o.Setup.Home = r.Homes.Fact(pass, nil, entry.Home)
			r.fillResume(pass, entry.Home, &o)
			ended = append(ended, o)
		}
	}
	return ended
}
