package proc

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/lean"
)

// youth is how long a new process is read at every scan: it may still exec, or rename itself.
const youth = 5 * time.Second

// yieldEvery is about a millisecond's reading.
const yieldEvery = 64

// Table is the process table as of the last Scan. It belongs to one goroutine.
type Table struct {
	system  System
	markers map[string]bool
	pids    []int
	without []int
	all     []*Process
	byPID   map[int]*Process
	linked  bool       // each process has its parent and children; done on first use
	parents []*Process // those that were given children then
	scans   int
	self    int
	stirred time.Time
}

// lister is a System whose PIDs has read every Stat too. All are then taken at every scan, which
// matters on Windows: it uses a pid again within seconds.
type lister interface {
	listed(pid int) (Stat, error)
}

// NewTable returns an empty table. Of each process's environment it keeps only
// the variables named in markers.
func NewTable(system System, markers []string) *Table {
	t := &Table{system: system, self: os.Getpid(), markers: map[string]bool{}, byPID: map[int]*Process{}}
	for _, name := range markers {
		t.markers[name] = true
	}
	return t
}

// Scan brings the table up to date. Unless it is thorough, it reads only new,
// young and followed processes. If it fails, the table stays as it was.
func (t *Table) Scan(now time.Time, thorough bool) error { return t.scan(now, thorough, nil) }

// ScanWithout is a first Scan that leaves out some pids, given in order. One of them is read
// after all if it is an ancestor of another process, or when Get asks for it.
func (t *Table) ScanWithout(now time.Time, pids []int) error {
	err := t.scan(now, true, pids)
	for _, p := range t.all {
		t.Get(p.PPID)
	}
	return err
}

func (t *Table) scan(now time.Time, thorough bool, without []int) error {
	pids, err := t.system.PIDs(t.pids[:0])
	if err != nil {
		return fmt.Errorf("cannot read the process table: %w", err)
	}
	slices.Sort(pids)
	t.pids, t.all, t.without = pids, t.all[:0], without
	t.scans++
	_, listed := t.system.(lister)
	for i, pid := range pids {
		if i%yieldEvery == yieldEvery-1 {
			lean.GiveWay()
		}
		if t.leftOut(pid) {
			continue
		}
		p := t.byPID[pid]
		if p == nil || thorough || listed || p.followed || now.Sub(p.seenAt) < youth {
			p = t.read(pid, now)
		}
		if p != nil {
			p.scan = t.scans
			t.all = append(t.all, p)
		}
	}
	if len(t.byPID) > len(t.all) {
		t.dropGone(now)
	}
	return nil
}

// StillFor is how long it has been since a scan found that a process had come, gone, moved or taken another name.
// This program's own children do not count.
func (t *Table) StillFor(now time.Time) time.Duration { return now.Sub(t.stirred) }

func (t *Table) stir(now time.Time, stat *Stat) {
	if stat.PPID != t.self {
		t.stirred = now
	}
}

// SamePIDs asks the system whether it has the pids of the last scan, and no others.
func (t *Table) SamePIDs() bool {
	pids, err := t.system.PIDs(make([]int, 0, len(t.pids)))
	slices.Sort(pids)
	return err == nil && slices.Equal(pids, t.pids)
}

// Trace reads one process and its ancestors into a table that lacks them. It returns nil if that has gone.
func (t *Table) Trace(pid int) *Process {
	for next := pid; next > 0 && t.byPID[next] == nil; {
		stat, err := t.system.Stat(next)
		if err != nil {
			break
		}
		p := &Process{table: t, Stat: stat}
		t.byPID[next], t.all, t.linked, next = p, append(t.all, p), false, stat.PPID
	}
	return t.byPID[pid]
}

// read returns the process that has this pid now, or the one last known if it cannot be read.
func (t *Table) read(pid int, now time.Time) *Process {
	p := t.byPID[pid]
	stat, err := t.statInScan(pid)
	switch {
	case errors.Is(err, ErrGone):
		return nil
	case err != nil:
		return p
	case p == nil || p.ID != stat.ID:
		p = &Process{table: t}
		if t.scans > 1 || now.Sub(stat.StartedAt) < youth {
			p.seenAt = now
		}
		t.byPID[pid], t.linked = p, false
	case p.Name != stat.Name || now.Sub(p.seenAt) < youth:
		p.details = details{}
	default:
		p.details.cwd, p.details.files = "", nil
	}
	if p.RSS != stat.RSS || p.CPU != stat.CPU {
		p.details.resident = nil
	}
	if p.PPID != stat.PPID {
		t.linked = false
	}
	if p.ID != stat.ID || p.PPID != stat.PPID || p.Name != stat.Name || p.Defunct != stat.Defunct || p.Session != stat.Session {
		t.stir(now, &stat)
	}
	p.Stat = stat
	return p
}

func (t *Table) statInScan(pid int) (Stat, error) {
	if l, ok := t.system.(lister); ok {
		return l.listed(pid)
	}
	return t.system.Stat(pid)
}

func (t *Table) dropGone(now time.Time) {
	gone := map[int]bool{}
	for pid, p := range t.byPID {
		if p.scan != t.scans {
			delete(t.byPID, pid)
			gone[pid], p.children = true, nil
			t.stir(now, &p.Stat)
		}
	}
	for _, p := range t.all {
		if gone[p.PPID] {
			t.read(p.PID, now) // it has a new parent
		}
	}
	t.linked = false
}

// All returns every process, in the order of their pids. It is valid until the next Scan.
func (t *Table) All() []*Process { return t.all }

// Get returns the process with this pid, or nil.
func (t *Table) Get(pid int) *Process {
	if p := t.byPID[pid]; p != nil || !t.leftOut(pid) {
		return p
	}
	return t.Trace(pid)
}

func (t *Table) leftOut(pid int) bool {
	_, found := slices.BinarySearch(t.without, pid)
	return found
}

// Alive asks the system, not the table, whether a process still runs. One that
// cannot be read counts as alive.
func (t *Table) Alive(id ID) bool {
	stat, err := t.system.Stat(id.PID)
	if err != nil {
		return !errors.Is(err, ErrGone)
	}
	return stat.ID == id && !stat.Defunct
}

// HasKeyboard asks the system whether a process is running, and gets what is typed in its terminal.
func (t *Table) HasKeyboard(id ID) bool {
	stat, err := t.system.Stat(id.PID)
	return err == nil && stat.ID == id && !stat.Defunct && !stat.Stopped && !stat.Behind
}

// Signal fails with ErrGone, and sends nothing, unless the pid is still this very process.
func (t *Table) Signal(id ID, signal Signal) error { return t.system.Signal(id, signal) }

// CPU asks the system how much CPU time a process has used by now. If it has
// gone, that is what the table last knew.
func (t *Table) CPU(p *Process) time.Duration {
	if stat, err := t.system.Stat(p.PID); err == nil && stat.ID == p.ID {
		return stat.CPU
	}
	return p.CPU
}

// Domain names the space in which the table's pids have their meaning.
func (t *Table) Domain() Domain { return t.system.Domain() }

// Ports returns the TCP ports that each of the processes listens on. A process
// that cannot be read is left out.
func (t *Table) Ports(processes []*Process) (map[ID][]int, error) {
	ids := make([]ID, len(processes))
	for i, p := range processes {
		ids[i] = p.ID
	}
	return t.system.Ports(ids)
}

func (t *Table) link() {
	if !t.linked {
		t.relink()
	}
}

func (t *Table) relink() {
	t.linked = true
	for _, parent := range t.parents {
		parent.children = nil
	}
	t.parents = nil
	// Siblings often follow each other, and then their parent's list is that stretch of one copy of the table.
	all := slices.Clone(t.all)
	for from, to := 0, 0; from < len(all); from = to {
		parent := t.byPID[all[from].PPID]
		for ; to < len(all) && all[to].PPID == all[from].PPID && all[to].isChildOf(parent); to++ {
			all[to].parent = parent
		}
		switch {
		case to == from:
			all[to].parent = nil
			to++
		case parent.children == nil:
			t.parents, parent.children = append(t.parents, parent), all[from:to:to]
		default:
			parent.children = append(parent.children, all[from:to]...)
		}
	}
}

// isChildOf rules out a parent that is younger, and so has only been given the pid.
func (p *Process) isChildOf(parent *Process) bool {
	return parent != nil && parent != p && parent.Start <= p.Start
}

// Ancestors yields its parent, that one's parent, and so on.
func (p *Process) Ancestors() iter.Seq[*Process] {
	return func(yield func(*Process) bool) {
		// The table is not read in one instant, so it could hold a loop.
		above := p.Parent()
		for range p.table.all {
			if above == nil || above == p || !yield(above) {
				return
			}
			above = above.Parent()
		}
	}
}
