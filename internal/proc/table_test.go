package proc_test

import (
	"errors"
	"io/fs"
	"slices"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

// machine is a table over a made-up system, whose Stat can fail.
type machine struct {
	proctest.System
	t          *testing.T
	table      *proc.Table
	now        time.Time
	unreadable bool
}

func (m *machine) Stat(pid int) (proc.Stat, error) {
	if m.unreadable {
		return proc.Stat{}, fs.ErrPermission
	}
	return m.System.Stat(pid)
}

// newMachine has scanned the old processes 1, its child 2, and that one's children 3 and 4.
func newMachine(t *testing.T) *machine {
	m := &machine{t: t, now: time.Unix(1e9, 0)}
	for pid, ppid := range map[int]int{1: 0, 2: 1, 3: 2, 4: 2} {
		m.start(pid, ppid)
	}
	m.table = proc.NewTable(m, []string{"PANE"})
	m.scan(false)
	return m
}

func (m *machine) start(pid, ppid int) *proctest.Process {
	return m.Add(&proctest.Process{Stat: proc.Stat{ID: proc.ID{PID: pid, Start: uint64(pid)}, PPID: ppid}, Args: []string{"old"}})
}

func (m *machine) scan(thorough bool) {
	m.t.Helper()
	m.now = m.now.Add(time.Second)
	if err := m.table.Scan(m.now, thorough); err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) expect(what string, processes []*proc.Process, want ...int) {
	m.t.Helper()
	var got []int
	for _, p := range processes {
		got = append(got, p.PID)
	}
	if !slices.Equal(got, want) {
		m.t.Errorf("%s: %v, want %v", what, got, want)
	}
}

func TestOrphansFindTheirNewParent(t *testing.T) {
	m := newMachine(t)
	m.expect("children", m.table.Get(2).Children(), 3, 4)
	m.expect("ancestors", slices.Collect(m.table.Get(4).Ancestors()), 2, 1)
	delete(m.Processes, 2)
	m.Processes[3].PPID, m.Processes[4].PPID = 1, 1
	m.scan(false)
	m.expect("all", m.table.All(), 1, 3, 4)
	m.expect("adopted", m.table.Get(1).Children(), 3, 4)
}

func TestReusedPIDIsAnotherProcess(t *testing.T) {
	m := newMachine(t)
	old := m.table.Get(2)
	old.Args()
	again := m.start(2, 1)
	again.Start, again.Args, again.CPU = 99, []string{"new"}, time.Hour
	if m.table.Alive(old.ID) || m.table.CPU(old) != 0 {
		t.Error("the new process passes for the old")
	}
	m.scan(true)
	if got := m.table.Get(2).Args(); got[0] != "new" {
		t.Errorf("args = %q", got)
	}
	m.expect("children older than their parent", m.table.Get(2).Children())
}

func TestAncestorsEndInALoop(t *testing.T) {
	m := newMachine(t)
	m.Processes[1].PPID, m.Processes[1].Start = 2, 2
	m.scan(true)
	m.expect("from inside", slices.Collect(m.table.Get(2).Ancestors()), 1)
	m.expect("from below", slices.Collect(m.table.Get(3).Ancestors())[:2], 2, 1)
}

func TestWhichProcessesAScanReads(t *testing.T) {
	for _, tc := range []struct {
		name                   string
		pid, scans             int
		follow, thorough, read bool
	}{
		{name: "old", pid: 3},
		{name: "followed", pid: 3, follow: true, read: true},
		{name: "thorough", pid: 3, thorough: true, read: true},
		{name: "young", pid: 5, read: true},
		{name: "grown up", pid: 5, scans: 10},
	} {
		m := newMachine(t)
		m.start(5, 1)
		for range 1 + tc.scans {
			m.scan(false)
		}
		p := m.table.Get(tc.pid)
		if p.Args(); tc.follow {
			p.Follow()
		}
		m.Processes[tc.pid].Name, m.Processes[tc.pid].Args = "new", []string{"new"}
		m.scan(tc.thorough)
		if (p.Args()[0] == "new") != tc.read {
			t.Errorf("%s: args after an exec are %q", tc.name, p.Args())
		}
	}
}

func TestFailedReadEndsNothing(t *testing.T) {
	m := newMachine(t)
	m.Broken = fs.ErrPermission
	if err := m.table.Scan(m.now, true); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("Scan = %v", err)
	}
	m.expect("without a list", m.table.All(), 1, 2, 3, 4)
	m.Broken, m.unreadable = nil, true
	m.scan(true)
	m.expect("without stats", m.table.All(), 1, 2, 3, 4)
	id := m.table.Get(3).ID
	if !m.table.Alive(id) {
		t.Error("an unreadable process counts as dead")
	}
	m.unreadable, m.Processes[3].Defunct = false, true
	if m.table.Alive(id) || m.table.Alive(proc.ID{PID: 9}) {
		t.Error("a defunct or missing process counts as alive")
	}
}

func TestDetails(t *testing.T) {
	m := newMachine(t)
	p, source := m.table.Get(3), m.Processes[3]
	source.Env, source.Files, source.Denied = map[string]string{"PANE": "a=b", "OTHER": "x"}, []string{"/log"}, fs.ErrPermission
	if p.Marker("PANE") != "" || p.Args() != nil {
		t.Error("read what was denied")
	}
	source.Denied = nil
	if p.Marker("PANE") != "a=b" || p.Marker("OTHER") != "" || p.Args() == nil {
		t.Errorf("PANE=%q OTHER=%q args %q", p.Marker("PANE"), p.Marker("OTHER"), p.Args())
	}
	for _, denied := range []error{nil, fs.ErrPermission} {
		source.Denied = denied
		m.scan(true)
		if got, err := p.Files(); !errors.Is(err, denied) || !slices.Equal(got, source.Files) {
			t.Errorf("Files = %q, %v; want the last known, and %v", got, err, denied)
		}
	}
}

func TestTraceReadsOnlyAncestorsAndAScanCompletesIt(t *testing.T) {
	m := newMachine(t)
	m.table = proc.NewTable(m, nil)
	traced := m.table.Trace(3)
	if above := slices.Collect(traced.Ancestors()); len(above) != 2 || above[1].PID != 1 || m.table.Get(4) != nil {
		t.Errorf("the ancestors are %v, and the sibling is %v", above, m.table.Get(4))
	}
	if gone := m.table.Trace(9); gone != nil {
		t.Errorf("traced %v, which does not run", gone)
	}
	if m.scan(true); m.table.Get(3) != traced || len(traced.Parent().Children()) != 2 {
		t.Error("the scan lost the traced process, or its sibling")
	}
}
