//go:build linux

package workload

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/flocktop/flocktop/bench/transcript"
)

// Churn is sessions that start, change and die, beside the workload's own.
type Churn struct {
	Started int

	load *Workload
	hook func(provider, payload string) error
	live []*session // oldest first
	dead []*session // those that ended today
}

// Churn returns one with no sessions yet. Those of its sessions that have hooks call hook.
func (w *Workload) Churn(hook func(provider, payload string) error) *Churn {
	return &Churn{load: w, hook: hook}
}

// Step starts a session in a new project, has an earlier one wait or finish, and ends the oldest.
func (c *Churn) Step() error {
	const alive, perDay, size = 6, 30, 50_000
	c.Started++
	r := role{
		title: fmt.Sprintf("Errand %05d", c.Started), project: fmt.Sprint("errand-", c.Started), agent: transcript.Claude,
		repeat:   100 + c.Started%1000, // which picks the port of its server
		activity: []activity{thinking, runningTool, background, thinking, asksQuestion}[c.Started%5],
	}
	if c.Started%3 == 0 {
		r.agent, r.activity = transcript.Codex, []activity{thinking, runningTool}[c.Started%2]
	}
	s, err := c.load.writeSession(r, storeOf(r.agent), size)
	if err != nil {
		return err
	}
	if err := c.load.startSessions(s); err != nil {
		return err
	}
	c.live, c.load.live = append(c.live, s), append(c.load.live, s)
	if err := c.tell(s, "SessionStart"); err != nil || len(c.live) <= alive {
		return err
	}
	oldest := c.live[0]
	c.live, c.load.live = c.live[1:], slices.DeleteFunc(c.load.live, func(s *session) bool { return s == oldest })
	err = errors.Join(c.live[alive/2].moveOn(), c.end(oldest))
	if c.dead = append(c.dead, oldest); len(c.dead) > perDay {
		err, c.dead = errors.Join(err, c.dead[0].age()), c.dead[1:]
	}
	return err
}

// age makes a session one of another day. A page lists those of the last day, and so rightly holds them until then.
func (s *session) age() error {
	then := time.Now().Add(-48 * time.Hour)
	if s.agent == transcript.Claude && s.crashes() {
		return errors.Join(os.Chtimes(s.Path, then, then), os.Remove(s.sessionFilePath()))
	}
	return os.Chtimes(s.Path, then, then)
}

func (s *session) sessionFilePath() string {
	return filepath.Join(s.Store, "sessions", fmt.Sprint(s.pid, ".json"))
}

func (s *session) crashes() bool { return s.title[len(s.title)-1]%2 == 0 }

func (s *session) moveOn() error {
	switch s.activity {
	case thinking:
		probe := Probe{session: s}
		return errors.Join(probe.Call(), probe.Ask())
	case runningTool:
		s.Now, s.activity = time.Now(), done
		s.Result()
		s.Finish()
		return errors.Join(s.Flush(), s.show())
	default:
		return nil
	}
}

// end leaves the session's detached commands running, either way.
func (c *Churn) end(s *session) error {
	if s.crashes() {
		return errors.Join(syscall.Kill(s.pid, syscall.SIGKILL), s.pane.close())
	}
	err := errors.Join(c.tell(s, "SessionEnd"), s.pane.close())
	if s.agent == transcript.Claude {
		return errors.Join(err, os.Remove(s.sessionFilePath()))
	}
	return errors.Join(err, os.Remove(s.LockPath()))
}

// tell sends no event for a session that will crash: a hook that the agent did not run cannot be tied to its process.
func (c *Churn) tell(s *session, event string) error {
	if s.crashes() || s.agent != transcript.Claude {
		return nil
	}
	return c.hook(string(s.agent), fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"cwd":%q}`, event, s.ID, s.Cwd))
}
