package monitor

import (
	"maps"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/leftover"
	"github.com/flocktop/flocktop/internal/proc"
)

// owners is whose each process is, as of the last poll.
type owners struct {
	*leftover.Attribution // nil if they were not looked for
	// detached has the roots that each live session has outside its own tree, by row id.
	detached      map[string][]*leftover.Tree
	clues         map[*proc.Process]clue
	world         *leftover.World // of the last poll
	at, sameSince time.Time       // when it was made; since when the sessions are the same
	// Pasts has the ended sessions that marks name, by id. It is cached, as each costs a transcript's reading.
	Pasts map[string]past
}

type clue struct {
	leftover.Clue
	name string
	at   time.Time
}

type past struct {
	leftover.Past
	At   time.Time
	used bool
}

// settled is how long after its start a process may still change what it runs, and an ended session write its last lines.
const settled = 5 * time.Second

// attribute finds the processes that sessions detached or left behind.
func (p *pass) attribute(rows []*row) {
	o := &p.owners
	if p.depth == glance {
		return
	}
	if p.query.Haste >= SessionsOnly {
		o.Attribution, o.detached = nil, nil
		return
	}
	if p.depth == thorough {
		p.setTrouble("lineage", p.readLineage())
	}
	world := &leftover.World{
		Now: p.now, Procs: p.procs, Self: os.Getpid(), Agents: map[*proc.Process]string{}, Unread: p.unread,
		Plain: p.plain.has, Clue: p.clue, Remembered: p.lineage.origin, Past: p.pastOf,
		Missing: func(path string) bool {
			_, err := p.files.Stat(path)
			return files.Missing(err)
		},
	}
	for i, members := range p.members {
		for _, member := range members {
			world.Agents[member.Process] = p.Agents[i].Name()
		}
	}
	ids := map[*leftover.Session]string{}
	for _, r := range rows {
		r.live = liveSession(r)
		world.Sessions, ids[r.live] = append(world.Sessions, r.live), r.ID
	}
	if o.take(world); p.stands() {
		return
	}
	o.at = p.now
	o.Attribution, o.detached = leftover.Attribute(world), map[string][]*leftover.Tree{}
	for _, tree := range o.Detached {
		o.detached[ids[tree.Owner]] = append(o.detached[ids[tree.Owner]], tree)
	}
	for _, tree := range o.Leftovers {
		p.pastOf(tree.Agent, tree.Session)
	}
	maps.DeleteFunc(o.clues, func(process *proc.Process, _ clue) bool { return p.procs.Get(process.PID) != process })
	for id, known := range o.Pasts {
		if o.Pasts[id] = (past{Past: known.Past, At: known.At}); !known.used {
			delete(o.Pasts, id)
		}
	}
}

// take notes the world of this poll, and whether its sessions are still those of the last.
func (o *owners) take(world *leftover.World) {
	if o.world == nil || !reflect.DeepEqual(world.Sessions, o.world.Sessions) || !maps.Equal(world.Unread, o.world.Unread) {
		o.sameSince = world.Now
	}
	o.world = world
}

// stands reports whether the last attribution was made of the same processes and sessions, well after they settled.
func (p *pass) stands() bool {
	o := &p.owners
	age := p.now.Sub(o.at)
	return o.Attribution != nil && p.depth != thorough && age >= 0 && age < restFor &&
		min(p.procs.StillFor(p.now), p.now.Sub(o.sameSince)) > age+settled
}

func liveSession(r *row) *leftover.Session {
	s := &leftover.Session{Agent: r.Agent, Cwd: r.Cwd, Process: r.Process, Tops: r.tops(), StartedAt: r.StartedAt, OpenedAt: r.OpenedAt}
	if r.HasOwnID() {
		s.ID, _, _ = strings.Cut(strings.TrimPrefix(r.ID, r.Agent+":"), "@")
	}
	for queue := slices.Clone(r.Subagents); len(queue) > 0; queue = append(queue[1:], queue[0].Subagents...) {
		s.Parts = append(s.Parts, queue[0].ID)
	}
	return s
}

// clue reads what a process carries, once.
func (p *pass) clue(process *proc.Process) leftover.Clue {
	known, ok := p.owners.clues[process]
	if ok && known.name == process.Name && (known.at.Equal(p.now) || known.at.Sub(process.StartedAt) > settled) {
		return known.Clue
	}
	if p.plain.has(process) {
		return leftover.Clue{}
	}
	c := leftover.Clue{Hidden: process.Mine() && process.Hidden()}
	c.Unread = !process.Mine() || !c.Hidden && !process.HasEnviron()
	for _, a := range p.Agents {
		if marker, ok := a.(agent.Marker); ok && !c.Unread {
			if mark := marker.Mark(process); mark.Source != "" {
				c.Marks = append(c.Marks, leftover.Mark{Agent: a.Name(), Mark: mark})
			}
		}
	}
	// Only an orphan's folder counts, and one in its parent's group is seldom an orphan.
	if parent := process.Parent(); !c.Unread && len(c.Marks) == 0 &&
		(process.Parentless() || parent != nil && (parent.PID == 1 || parent.Group != process.Group)) {
		c.Worktree, c.WorktreeOf = p.worktreeOf(process.Cwd())
	}
	bare := !c.Unread && !c.Hidden && len(c.Marks) == 0 && c.Worktree == ""
	if bare && p.roles[process] == agent.Stranger && p.now.Sub(process.StartedAt) > settled && !leftover.IsSupervisor(process) {
		p.plain.add(process)
	} else {
		p.owners.clues[process] = clue{c, process.Name, p.now}
	}
	return c
}

func (p *pass) worktreeOf(folder string) (worktree, agentName string) {
	for _, a := range p.Agents {
		if keeper, ok := a.(agent.WorktreeKeeper); ok && keeper.Worktree(folder) != "" {
			return keeper.Worktree(folder), a.Name()
		}
	}
	return "", ""
}

// pastOf asks an agent about one of its ended sessions.
func (p *pass) pastOf(agentName, id string) leftover.Past {
	// One that was not found may turn up, and one that was may be resumed and end again.
	const askAgainAfter = 10 * time.Minute
	key := agentName + ":" + id
	known, ok := p.owners.Pasts[key]
	unsettled := !known.At.Equal(p.now) && known.At.Sub(known.EndedAt) < settled
	if i := slices.IndexFunc(p.Agents, func(a agent.Agent) bool { return a.Name() == agentName }); i >= 0 && id != "" &&
		(!ok || unsettled || known.EndedAt.IsZero() && p.now.Sub(known.At).Abs() > askAgainAfter) {
		known = past{At: p.now}
		if historian, ok := p.Agents[i].(agent.Historian); ok {
			query := agent.History{Since: p.now.Add(-math.MaxInt64 / 2), Match: func(other string) bool { return other == id }}
			for _, o := range historian.Ended(p.viewFor(i), query) {
				end, _ := decide(&o)
				known.Past = leftover.Past{
					Title: o.Title, Cwd: o.Cwd, EndedAt: end.Since, Successor: o.Successor,
					Replaced: end.Reason == board.Replaced, Exited: end.Reason == board.Exited,
				}
			}
		}
	}
	if known.used = true; p.owners.Pasts == nil {
		p.owners.Pasts = map[string]past{}
	}
	p.owners.Pasts[key] = known
	return known.Past
}
