package control

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/leftover"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc"
)

const (
	// rescanEvery is how soon a process that a dying tree has spawned is noticed.
	rescanEvery = 250 * time.Millisecond
	// killRounds bounds the chase of a tree that spawns as fast as it is killed.
	killRounds = 8
)

// Victim is a process that the user has chosen to end, with all that is below it.
type Victim struct {
	board.Process
	// Certain means that it was chosen only because it was certain, so it is spared if it no longer is.
	Certain bool
	// ChildOf is the id of the live session whose process it is. It is empty for a leftover.
	ChildOf string
}

// Killed is what came of a kill.
type Killed struct {
	Exited   []board.Process
	Survived []board.Process
	Spared   []Spared
}

// Spared is a victim that was not signalled after all.
type Spared struct {
	board.Process
	Why string
}

// Freed is what the processes that exited had held.
func (k *Killed) Freed() (freed board.Holding) {
	freed.Add(k.Exited...)
	return freed
}

// CertainVictims returns the roots of all the certain leftovers, but for those of a host that is out of reach.
func CertainVictims(b *board.Board) []Victim {
	var victims []Victim
	for i := range b.Leftovers {
		if l := &b.Leftovers[i]; l.Certain() && !l.Stale {
			victims = append(victims, Victim{Process: *l.Root(), Certain: true})
		}
	}
	return victims
}

// LeftoverVictim returns the process of a leftover that has this pid, and those below it. The board is one host's.
func LeftoverVictim(b *board.Board, pid int) (Victim, []board.Process, error) {
	for i := range b.Leftovers {
		l := &b.Leftovers[i]
		switch tree := board.Subtree(l.Processes, pid); {
		case tree != nil && l.Kept:
			return Victim{}, nil, refuse("you keep pid %d; `flocktop keep --undo %s` offers it again", pid, tree[0].Ref())
		case tree != nil:
			return Victim{Process: tree[0]}, tree, nil
		}
	}
	if victim, _, err := ChildVictim(b, pid); err == nil {
		return Victim{}, nil, refuse("pid %d is not a leftover: it belongs to %s, which is alive (--child ends it all the same)", pid, victim.ChildOf)
	}
	for i := range b.Leftovers {
		for _, p := range b.Leftovers[i].Processes {
			if slices.Contains(p.Ports, pid) {
				return Victim{}, nil, refuse("pid %d is not a leftover. If you mean the port, pid %d holds it", pid, p.PID)
			}
		}
	}
	return Victim{}, nil, refuse("pid %d is not a leftover", pid)
}

// ChildVictim returns the process of a live session that has this pid, and those below it.
func ChildVictim(b *board.Board, pid int) (Victim, []board.Process, error) {
	for i := range b.Sessions {
		if tree := board.Subtree(b.Sessions[i].Processes, pid); tree != nil {
			return Victim{Process: tree[0], ChildOf: b.Sessions[i].ID}, tree, nil
		}
	}
	return Victim{}, nil, refuse("pid %d is no process that a live session started", pid)
}

// Kill ends the victims that a new scan bears out: with TERM, and after the grace
// period with KILL. The caller has had the user confirm exactly these.
func (l *Local) Kill(ctx context.Context, victims []Victim) (Killed, error) {
	if slices.ContainsFunc(victims, func(v Victim) bool { return v.Remote != "" }) {
		return Killed{}, errElsewhere
	}
	m, err := l.Open()
	if err != nil {
		return Killed{}, err
	}
	defer m.Close()
	k := &killing{Local: l, monitor: m, sent: map[proc.ID]proc.Signal{}, known: map[proc.ID]board.Process{}}
	if k.census, err = m.Census(ctx); err != nil {
		return Killed{}, err
	}
	k.plan(victims)
	grace := time.Duration(l.Settings.Kill.GraceSeconds * float64(time.Second))
	err = k.run(ctx, grace)
	for _, id := range slices.SortedFunc(maps.Keys(k.sent), func(a, b proc.ID) int { return a.PID - b.PID }) {
		if k.census.Procs.Alive(id) {
			k.Survived = append(k.Survived, k.known[id])
		} else {
			k.Exited = append(k.Exited, k.known[id])
		}
	}
	return k.Killed, err
}

// killing is one Kill under way.
type killing struct {
	*Local
	Killed
	monitor *monitor.Monitor
	census  *monitor.Census
	plans   []*leftover.Plan
	sent    map[proc.ID]proc.Signal // the last that each was sent
	known   map[proc.ID]board.Process
}

func (k *killing) plan(victims []Victim) {
	roots := map[bool][]*proc.Process{}
	for _, victim := range victims {
		if root, why := k.confirm(victim); why != "" {
			k.Spared = append(k.Spared, Spared{victim.Process, why})
		} else if root != nil {
			roots[victim.ChildOf != ""] = append(roots[victim.ChildOf != ""], root)
		}
	}
	for ofLive, roots := range roots {
		k.plans = append(k.plans, leftover.NewPlan(k.census.Owners, roots, ofLive))
	}
}

// confirm returns a victim's process, or why it is spared. It returns neither if it has exited.
func (k *killing) confirm(victim Victim) (*proc.Process, string) {
	root := k.census.Procs.Get(victim.PID)
	if root == nil || root.Start != victim.Start {
		return nil, ""
	}
	if why := k.census.Owners.Protected(root); why != "" {
		return nil, why
	}
	if victim.ChildOf != "" {
		if now, _, err := ChildVictim(k.census.Board, victim.PID); err != nil || now.ChildOf != victim.ChildOf {
			return nil, "it is no longer that session's"
		}
		return root, ""
	}
	for i := range k.census.Leftovers {
		switch l := &k.census.Leftovers[i]; {
		case board.Subtree(l.Processes, victim.PID) == nil:
		case l.Kept:
			return nil, "you keep it"
		case victim.Certain && !l.Certain():
			return nil, l.Doubt
		default:
			return root, ""
		}
	}
	return nil, "it is no longer a leftover"
}

func (k *killing) run(ctx context.Context, grace time.Duration) error {
	// Only these get TERM. What they start in the grace period may be how they clean up.
	next := k.next()
	k.signal(next, proc.Terminate)
	deadline := time.Now().Add(grace)
	for rounds := 0; len(next) > 0; next = k.next() {
		limit := min(rescanEvery, time.Until(deadline))
		if limit <= 0 {
			if rounds == killRounds {
				return k.giveUp(next)
			}
			k.signal(next, proc.Kill)
			limit, rounds = rescanEvery, rounds+1
		}
		err := until(ctx, limit, func() (bool, error) {
			return !slices.ContainsFunc(next, func(p *proc.Process) bool { return k.census.Procs.Alive(p.ID) }), nil
		})
		if err == nil || errors.Is(err, ErrTimedOut) {
			err = k.rescan(ctx)
		}
		if err != nil {
			return fmt.Errorf("stopped halfway: %w", err)
		}
	}
	return nil
}

// giveUp fails if there are processes that no signal has reached, as they would not be among the survivors.
func (k *killing) giveUp(left []*proc.Process) error {
	if at := slices.IndexFunc(left, func(p *proc.Process) bool { return k.sent[p.ID] == "" }); at >= 0 {
		return fmt.Errorf("processes start as fast as they are ended: pid %d is new", left[at].PID)
	}
	return nil
}

func (k *killing) rescan(ctx context.Context) error {
	census, err := k.monitor.Census(ctx)
	if err == nil {
		k.census = census
	}
	return err
}

func (k *killing) next() (next []*proc.Process) {
	for _, plan := range k.plans {
		next = append(next, plan.Next(k.census.Owners)...)
	}
	return next
}

// signal gives each process a signal, unless it has had that one.
func (k *killing) signal(processes []*proc.Process, signal proc.Signal) {
	for _, p := range processes {
		if k.sent[p.ID] == signal {
			continue
		}
		if _, ok := k.known[p.ID]; !ok {
			k.known[p.ID] = k.census.Describe(p)
		}
		err := k.sendSignal(k.census.Procs, k.known[p.ID], signal, "kill")
		if err == nil && signal == proc.Terminate { // a stopped process handles nothing
			_ = k.sendSignal(k.census.Procs, k.known[p.ID], proc.Continue, "kill")
		}
		if !errors.Is(err, proc.ErrGone) || k.sent[p.ID] != "" {
			k.sent[p.ID] = signal
		}
	}
}
