package cli_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/cli"
	"github.com/flocktop/flocktop/internal/plan"
	"github.com/flocktop/flocktop/internal/proc"
)

// statusLine returns what is printed, and whether a refresh was started. It may not look at the machine.
func (c *computer) statusLine(input string, args ...string) (line string, detached bool) {
	c.Helper()
	var out, errs strings.Builder
	code := cli.Run(&cli.Env{
		Context: c.Context(), Stdin: strings.NewReader(input), Stdout: &out, Stderr: &errs,
		Getenv: func(name string) string { return map[string]string{"NO_COLOR": "1"}[name] },
		Now:    func() time.Time { return c.now }, UserHome: func() (string, error) { return c.home, nil },
		System: func() (proc.System, error) { c.Error("it read the process table"); return c.system, nil },
		Detach: func(...string) error { detached = true; return nil },
	}, append([]string{"statusline"}, args...))
	if code != 0 {
		c.Errorf("it exits %d: %s", code, &errs)
	}
	return out.String(), detached
}

func TestTheStatusLineTellsOfOtherSessionsFromASharedSummary(t *testing.T) {
	c := busyComputer(t)
	shows := func(session, want string, refreshes bool) {
		t.Helper()
		if line, detached := c.statusLine(`{"session_id":"` + session + `"}`); line != want || detached != refreshes {
			t.Errorf("it prints %q and refreshes: %v; want %q and %v", line, detached, want, refreshes)
		}
	}
	shows(idB, "", true)
	shows(idB, "", false)
	c.output("statusline", "--refresh")
	shows(idB, "◆ api: permission\n", false)
	shows(idA, "✓ api: done\n", false)
	c.pass(10 * time.Second)
	shows(idB, "◆ api: permission\n", true)
	c.pass(time.Minute)
	c.contains(c.output("statusline", "--json"), `"id":"claude:`+idA, `"leftovers":[]`)
	c.pass(time.Minute)
	shows(idB, "", true)
}

func TestTheStatusLineSurvivesAnythingAndWraps(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	c := busyComputer(t)
	c.write(".config/flocktop/config.toml", "[broken")
	c.output("statusline", "--refresh")
	const ours = "◆ api: permission  ✓ api: done\n"
	for _, each := range []struct {
		input, want string
		args        []string
	}{
		{"[\xff", "", []string{"--no-such-flag", "--provider"}},
		{"\x1b[1mnot JSON \xff", "\x1b[1mnot JSON \xff\n", []string{"--", "cat"}},
		{"", "--json\n\n", []string{"--", "sh", "-c", `echo "$0"; echo; exit 7`, "--json"}},
		{"{}", "", []string{"--", "/no/such/program"}},
	} {
		if line, _ := c.statusLine(each.input, each.args...); line != each.want+ours {
			t.Errorf("%q prints %q", each.args, line)
		}
	}
}

func TestAnIdleSessionsOldLimitsDoNotReplaceNewerOnes(t *testing.T) {
	c := newComputer(t)
	soon, later := c.now.Add(time.Hour), c.now.Add(6*time.Hour)
	for _, each := range []struct {
		told, want float64
		resets     time.Time
	}{{40.5, 40.5, soon}, {25, 40.5, soon}, {0, 0, later}, {90, 0, soon}, {1, 0, later.AddDate(99, 0, 0)}} {
		c.statusLine(fmt.Sprintf(`{"rate_limits":{"odd":3,"five_hour":{"used_percentage":%v,"resets_at":%d}}}`, each.told, each.resets.Unix()))
		kept, err := plan.LimitsOf(c.path(".local/state/flocktop"), "claude", c.path(".claude")).Read()
		if err != nil || len(kept.Windows) != 1 || kept.Windows["five_hour"].UsedPercent != each.want {
			t.Errorf("after %+v it keeps %+v: %v", each, kept, err)
		}
	}
}
