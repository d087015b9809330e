package cli_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

// left adds a process that a dead session started.
func (c *computer) left(pid, parent int, name string) *proctest.Process {
	return c.system.Add(&proctest.Process{
		Stat: proc.Stat{ID: proc.ID{PID: pid, Start: uint64(c.now.Unix())}, PPID: parent, Name: name, StartedAt: c.now, RSS: 1 << 20},
		Args: []string{name}, Env: map[string]string{"CLAUDE_PID": "77"},
	})
}

func messyComputer(t *testing.T) *computer {
	t.Helper()
	c := newComputer(t)
	c.system.Add(&proctest.Process{Stat: proc.Stat{ID: proc.ID{PID: 1}, Name: "init"}})
	c.write(".config/flocktop/config.toml", "[kill]\ngrace_seconds = 0")
	c.claude(100, "api", idA, "")
	c.left(101, 100, "jest").Env = nil
	c.left(200, 1, "npm")
	c.left(201, 200, "vite").Ports = []int{5173}
	c.left(300, 1, "tsc").Stubborn = true
	c.left(400, 1, "gpg-agent")
	return c
}

func (c *computer) expectRunning(pids ...int) {
	c.Helper()
	running, _ := c.system.PIDs(nil)
	if slices.Sort(running); !slices.Equal(running, pids) {
		c.Errorf("%v are running, want %v", running, pids)
	}
}

func TestKillSignalsNothingUnlessItIsSureAndConfirmed(t *testing.T) {
	c := messyComputer(t)
	for command, code := range map[string]int{
		"kill --all": 3, "kill --all --dry-run": 0, "kill": 2, "kill --all 200": 2, "kill x": 2, "kill --child --all": 2,
		"kill 200 101 --yes": 3, "kill 100 --yes": 3, "kill 1 --yes": 3, "kill 200@5 --yes": 3, "kill 999 --yes": 3,
		"kill --child 100 --yes": 3, "kill --child 200 --yes": 3, "kill 400 --if-certain --yes": 1,
	} {
		c.run(code, strings.Fields(command)...)
		c.expectRunning(1, 100, 101, 200, 201, 300, 400)
	}
}

func TestKillAllEndsTheCertainOnesAndLogsIt(t *testing.T) {
	c := messyComputer(t)
	stubborn := c.system.Processes[300]
	if out, _ := c.run(0, "kill", "--all", "--yes"); out != "ended 3 processes, which held 3.0M and port 5173\n" {
		t.Errorf("it printed %q", out)
	}
	c.expectRunning(1, 100, 101, 400)
	if want := []proc.Signal{proc.Terminate, proc.Continue, proc.Kill}; !slices.Equal(stubborn.Signals, want) {
		t.Errorf("the stubborn one got %v, want %v", stubborn.Signals, want)
	}
	log := c.read(".local/state/flocktop/signals.jsonl")
	if first, _, _ := strings.Cut(log, "\n"); !strings.Contains(first, `"signal":"TERM","pid":201`) || !strings.Contains(log, `"signal":"KILL","pid":300`) {
		t.Errorf("the log should begin with the deepest, and have the KILL:\n%s", log)
	}
	c.run(0, "kill", "400", "--yes")
	c.run(0, "kill", "--child", "101", "--yes")
	c.expectRunning(1, 100)
}

func TestAKeptLeftoverIsNotOffered(t *testing.T) {
	c := messyComputer(t)
	c.run(0, "keep", "201")
	c.run(1, "keep", "101")
	c.system.End(200)
	if out, _ := c.run(0, "leftovers", "--json"); strings.Contains(out, "vite") {
		t.Errorf("it is listed: %s", out)
	}
	if out, _ := c.run(0, "leftovers", "--all"); !strings.Contains(out, "kept  vite") {
		t.Errorf("--all lacks it: %s", out)
	}
	c.run(3, "kill", "201", "--yes")
	c.run(0, "kill", "--all", "--yes")
	c.expectRunning(1, 100, 101, 201, 400)
	c.run(0, "keep", "--undo", "201")
	c.run(0, "kill", "--all", "--yes")
	c.expectRunning(1, 100, 101, 400)
}

func TestASurvivorFailsTheKill(t *testing.T) {
	c := messyComputer(t)
	c.system.Processes[300].Immortal = true
	if _, remarks := c.run(1, "kill", "300", "--yes"); !strings.Contains(remarks, "300 (tsc) is still running") {
		t.Errorf("it said %q", remarks)
	}
}
