package cli_test

import (
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/cli"
	"github.com/flocktop/flocktop/internal/proc"
)

func TestAClockThatJumpsChangesNoStateAndShowsNoNegativeAge(t *testing.T) {
	negative := regexp.MustCompile(`(^|\s)-\d`)
	for _, jump := range []time.Duration{-400 * day, -time.Hour, 400 * day} {
		c := busyComputer(t)
		c.run(0, "name", "100", "mine")
		before := c.list()
		c.pass(jump)
		for i, s := range c.list().Sessions {
			if was := before.Sessions[i]; s.ID != was.ID || s.State != was.State || s.Usage.Total != was.Usage.Total || s.CPUPercent != nil && *s.CPUPercent != 0 {
				t.Errorf("after a jump of %v, %+v became %+v", jump, was, s)
			}
		}
		c.lists("a=mine b")
		for _, command := range []string{"list", "list --all", "show mine", "digest", "stats", "usage"} {
			if out := c.output(strings.Fields(command)...); negative.MatchString(out) {
				t.Errorf("after a jump of %v, %s prints:\n%s", jump, command, out)
			}
		}
		c.turn(c.system.Processes[200], idB, "make")
		c.contains(c.output("list", "--format", "oneline"), "🔴2")
	}
}

type buggySystem struct{ proc.System }

func (buggySystem) PIDs([]int) ([]int, error) { panic("a slip") }

// The live board shares this path, and must come to its end in order to restore the terminal.
func TestAPanicWhileWatchingEndsTheFrontEndInOrder(t *testing.T) {
	c := newComputer(t)
	var remarks strings.Builder
	code := cli.Run(&cli.Env{
		Context: t.Context(), Stdout: io.Discard, Stderr: &remarks, Getenv: func(string) string { return "" }, Now: time.Now,
		UserHome: func() (string, error) { return c.home, nil }, Hostname: func() (string, error) { return "test", nil },
		System: func() (proc.System, error) { return buggySystem{c.system}, nil },
	}, []string{"serve", "--listen", "127.0.0.1:0"})
	if code != 1 {
		t.Errorf("it exits %d", code)
	}
	c.contains(remarks.String(), "this is a bug: a slip", "buggySystem.PIDs")
}
