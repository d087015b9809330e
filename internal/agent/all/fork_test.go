package all_test

import (
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

// A command that is caught before its exec must neither take the session's place nor stand beside it.
func TestAnAgentsForkIsNoSession(t *testing.T) {
	for _, name := range []string{"claude", "codex", "copilot", "gemini", "opencode", "aider"} {
		for how, shape := range map[string]func(child *proctest.Process){
			"forked":                   func(c *proctest.Process) { c.Forked = true },
			"forked by a named thread": func(c *proctest.Process) { c.Forked, c.Name = true, name+"-runtime" },
			"forked and detached":      func(c *proctest.Process) { c.Forked, c.Session = true, c.PID },
			"early in its exec":        func(c *proctest.Process) { c.Forked, c.Args = true, nil },
			"late in its exec":         func(c *proctest.Process) { c.Args = nil },
		} {
			t.Run(name+", "+how, func(t *testing.T) {
				m := agenttest.New(t, time.Unix(100000, 0))
				m.Start(10, 1, "/work", name)
				shape(m.Start(11, 10, "/work", name))
				var pids []int
				for _, s := range m.List().Sessions {
					pids = append(pids, s.PID)
				}
				agenttest.Equal(t, "the sessions' pids", pids, []int{10})
			})
		}
	}
}

func TestAnAgentThatForkedAwayFromItsParentIsASession(t *testing.T) {
	m := agenttest.New(t, time.Unix(100000, 0))
	m.Start(9, 1, "/", "systemd", "--user")
	m.Start(10, 9, "/work", "aider").Forked = true
	agenttest.Equal(t, "sessions", agenttest.Standings(m.List()), map[string]string{"aider:pid-10": "unknown"})
}
