package cli_test

import (
	"regexp"
	"strings"
	"testing"
	"time"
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
