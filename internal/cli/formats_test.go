package cli_test

import (
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

// testdata/format1 is what the first version wrote, with only its home and machine id changed. Never make it again.

func TestStateOfFormat1StaysReadable(t *testing.T) {
	c := newComputer(t)
	c.must(os.CopyFS(c.path(".local/state/flocktop"), os.DirFS("testdata/format1/state")))
	c.now = time.Date(2026, 12, 25, 15, 0, 0, 0, time.UTC)
	for _, name := range []string{"ended/deployer-dd7af1c402a5.jsonl", "live/deployer-eedb1cf6bea1.jsonl"} {
		c.must(os.Chtimes(c.path(".local/state/flocktop/hooks/"+name), c.now, c.now))
	}
	run := func(pid int, start uint64, args ...string) *proctest.Process {
		return c.system.Add(&proctest.Process{Args: args, Stat: proc.Stat{
			ID: proc.ID{PID: pid, Start: start}, PPID: 1, Name: args[0], StartedAt: time.Date(2026, 12, 25, 14, 49, 14, 0, time.UTC),
		}})
	}
	run(1, 1, "init").PPID = 0
	run(10, 1293943, "aider")
	run(12, 1293944, "sleep", "900")
	run(13, 1293944, "sleep", "901").Env = map[string]string{"CLAUDE_PID": "99999"}

	c.lists("0=mine(hidden) 1 2 d", "--all")
	c.contains(c.output("show", "--json", "deployer:2"), `"state":"waiting"`, `"text":"Deploy?"`, `"cwd":"/work/api"`)
	c.contains(c.output("show", "--json", "deployer:1"), `"state":"ended"`, `"last_action":"Tested"`)
	c.contains(c.output("list", "--all", "--json"), `"id":"run-a957f46d","status":"failed"`, `"error":"Out of credit","retryable":true`, `"used_percent":61`)
	c.contains(c.output("stats", "--json"), `"total":{"count":2,"open":0,"mean_seconds":5.4,"longest_seconds":7.7,"total_seconds":10.7}`)
	c.contains(c.output("quiet"), "until 15:34")
	c.contains(c.output("doctor"), "1 call came to nothing", "the payload is not a JSON object")

	delete(c.system.Processes, 10) // only the lineage tells whose its child was
	c.contains(c.output("leftovers"), "sleep 900", "aider")
	c.contains(c.output("leftovers", "--all"), "kept  sleep 901")

	c.run(0, "name", "deployer:2", "later")
	c.contains(c.read(marksFile), `"later"`, `"mine"`, `"aider:pid-10"`, "1293944")
}

func TestHooksThatFormat1InstalledAreRemoved(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("they were installed for a Unix shell")
	}
	c := newComputer(t)
	c.must(os.CopyFS(c.path(".claude"), os.DirFS("testdata/format1/claude")))
	c.write(".claude/skills/flocktop/hooks/hooks.json", "{}")
	before := c.read(".claude/settings.json.flocktop-backup")
	c.run(0, "hooks", "remove", "claude")
	if left, _ := os.ReadDir(c.path(".claude")); len(left) != 1 || c.read(".claude/settings.json") != before {
		t.Errorf("it left %v, and the settings:\n%s", left, c.read(".claude/settings.json"))
	}
}
