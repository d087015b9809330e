package leftover

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

// forest is a random process table. What must be safe in it is worked out from how it was made, not by the package.
type forest struct {
	*proctest.System
	dice *rand.Rand
	self int
	last int
}

const deadPID = 9999

func newForest(seed uint64) *forest {
	f := &forest{System: new(proctest.System), dice: rand.New(rand.NewPCG(seed, 0)), last: 1}
	f.Add(&proctest.Process{Stat: proc.Stat{ID: proc.ID{PID: 1}, Name: "init", Session: 1, Group: 1}})
	for range 5 + f.dice.IntN(60) {
		f.spawn()
	}
	f.self = 2 + f.dice.IntN(f.last-1)
	return f
}

func (f *forest) spawn() {
	f.last++
	chance := func(percent int) bool { return f.dice.IntN(100) < percent }
	parent := f.Processes[1+f.dice.IntN(f.last-1)]
	if parent == nil {
		parent = f.Processes[1]
	}
	names := []string{"node", "node", "node", "python3", "vite", "make", "agent", "bash", "tmux: server", "supervisord", "flocktop", "gpg-agent"}
	p := f.Add(&proctest.Process{Stat: proc.Stat{
		ID: proc.ID{PID: f.last, Start: uint64(f.last)}, PPID: parent.PID, Name: names[f.dice.IntN(len(names))],
		Session: parent.Session, Group: parent.Group, Defunct: chance(3),
	}, Env: parent.Env, Foreign: chance(6)})
	p.Args = []string{p.Name}
	if p.Name == "bash" {
		p.TTY = "/dev/pts/" + strconv.Itoa(p.PID)
	}
	if parent.Name == "agent" {
		p.Env = map[string]string{"PID": strconv.Itoa(parent.PID)}
	}
	if chance(25) {
		p.Env = map[string]string{"PID": strconv.Itoa(deadPID)}
	} else if chance(10) {
		p.Env = nil
	} else if other := f.Processes[1+f.dice.IntN(f.last-1)]; f.isAgent(other) {
		p.Env = map[string]string{"PID": strconv.Itoa(other.PID)} // started for a live agent, wherever it sits
	}
	if chance(40) {
		p.Session, p.Group = p.PID, p.PID
	}
	if chance(40) {
		p.PPID = 1
	}
	if chance(5) {
		p.Denied = errors.New("denied")
	}
}

func (f *forest) attribute() *Attribution {
	table := proc.NewTable(f.System, []string{"PID"})
	_ = table.Scan(time.Now(), true)
	w := &World{
		Procs: table, Self: f.self, Agents: map[*proc.Process]string{},
		Remembered: func(*proc.Process) (Origin, bool) { return Origin{}, false },
		Past:       func(string, string) Past { return Past{} },
		Clue: func(p *proc.Process) (c Clue) {
			if pid, _ := strconv.Atoi(p.Marker("PID")); pid > 0 {
				c.Marks = []Mark{{"agent", agent.Mark{Source: "PID", PID: pid, Session: "of" + strconv.Itoa(pid)}}}
			}
			c.Unread = !p.HasEnviron()
			return c
		},
	}
	for _, p := range table.All() {
		if f.isAgent(f.Processes[p.PID]) {
			w.Agents[p] = "agent"
			w.Sessions = append(w.Sessions, &Session{Agent: "agent", Process: p, Tops: []*proc.Process{p}})
		}
	}
	return Attribute(w)
}

func (*forest) isAgent(p *proctest.Process) bool {
	return p != nil && p.Name == "agent" && !p.Defunct && !p.Foreign
}

// line returns a process and its ancestors.
func (f *forest) line(pid int) (line []*proctest.Process) {
	for p := f.Processes[pid]; p != nil; p = f.Processes[p.PPID] {
		line = append(line, p)
	}
	return line
}

// mustLive says why a process must never be in the plan of a kill of leftovers, or "".
func (f *forest) mustLive(pid int) string {
	p := f.Processes[pid]
	owner, _ := strconv.Atoi(p.Env["PID"])
	switch {
	case pid == 1, p.Foreign, p.Defunct:
		return "it is init, another user's, or dead"
	case p.Denied == nil && f.isAgent(f.Processes[owner]):
		return "a live agent started it"
	}
	for _, above := range f.line(pid) {
		if !above.Defunct && (f.isAgent(above) || above.PID == f.self || slices.Contains([]string{"bash", "supervisord", "flocktop"}, above.Name)) {
			return "it is, or is below, " + above.Name
		}
	}
	for _, other := range f.Processes {
		if !other.Defunct && (f.isAgent(other) || other.PID == f.self || other.Name == "bash") && slices.Contains(f.line(other.PID), p) {
			return "it is above " + other.Name
		}
	}
	return ""
}

func TestNothingProtectedIsEverInAPlan(t *testing.T) {
	planned := 0
	for seed := range uint64(3000) {
		f := newForest(seed)
		a := f.attribute()
		var roots []*proc.Process
		owners := map[*proc.Process]int{}
		for _, tree := range slices.Concat(a.Leftovers, a.Detached) {
			for _, member := range tree.Members {
				if owners[member]++; owners[member] > 1 {
					t.Fatalf("seed %d: pid %d has two owners", seed, member.PID)
				}
			}
			if tree.Owner == nil {
				roots = append(roots, tree.Members[0])
			}
		}
		// The machine goes on changing while the plan is carried out.
		plan := NewPlan(a, roots, false)
		for round := range 3 {
			next := plan.Next(a)
			for i, p := range next {
				if why := f.mustLive(p.PID); why != "" {
					t.Fatalf("seed %d, round %d: pid %d is in the plan, though %s", seed, round, p.PID, why)
				}
				if slices.Contains(next[:i], p.Parent()) {
					t.Fatalf("seed %d: pid %d comes after its parent", seed, p.PID)
				}
			}
			for _, p := range next {
				if f.dice.IntN(2) == 0 {
					f.End(p.PID)
				}
			}
			f.spawn()
			f.spawn()
			a, planned = f.attribute(), planned+len(next)
		}
	}
	if planned < 3000 {
		t.Errorf("the plans held only %d processes, which proves little", planned)
	}
}
