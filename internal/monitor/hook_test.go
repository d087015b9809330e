package monitor_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/hook"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc"
)

// hooked is a machine on which tools run `flocktop hook`.
type hooked struct {
	*machine
	reader *scriptedReader
}

// scriptedReader knows the processes named "tool", and says of each what it is told to.
type scriptedReader struct {
	id         string
	signals    []agent.Signal
	lastActive time.Time
}

func (*scriptedReader) Name() string      { return "tool" }
func (*scriptedReader) Markers() []string { return nil }

func (*scriptedReader) Role(p *proc.Process) agent.Role {
	if p.Name == "tool" {
		return agent.Session
	}
	return agent.Stranger
}

func (r *scriptedReader) Observe(pass *agent.Pass) (seen []agent.Observation) {
	for _, member := range pass.Members {
		seen = append(seen, agent.Observation{Process: member.Process, Signals: r.signals, Session: board.Session{ID: r.id, LastActive: r.lastActive}})
	}
	return seen
}

func newHooked(t *testing.T) hooked {
	return hooked{newMachine(t, time.Now().UTC()), &scriptedReader{}}
}

func (h hooked) send(parent int, provider, payload string) {
	h.pass(time.Second)
	receiver := hook.Receiver{
		Folder: hook.FolderIn(h.path("state")), Agents: all.Agents(), System: h.system, Parent: parent,
		Getenv: func(string) string { return "" }, Now: func() time.Time { return h.now }, Summon: func() {},
	}
	receiver.Receive(h.t.Context(), provider, strings.NewReader(payload), io.Discard)
}

func (h hooked) list() *board.Board {
	h.t.Helper()
	base := h.open()
	options := base.Options
	base.Close()
	options.StateDir, options.Agents = h.path("state"), append(all.Agents(), h.reader)
	m := monitor.New(options)
	defer m.Close()
	b, err := m.Snapshot(h.t.Context(), monitor.Query{Ended: 48 * time.Hour, Haste: monitor.Hasty})
	check(h.t, err)
	return b
}

func (h hooked) expect(want map[string]string) {
	h.t.Helper()
	equal(h.t, "the board", standings(h.list()), want)
}

const asksToDeploy = `{"event":"Ask","id":"a","waiting_for":"approval","message":"Deploy?"}`

func TestAToolPutsItselfOnTheBoardUntilItsProcessGoes(t *testing.T) {
	h := newHooked(t)
	h.terminal.Show(h.start(10, 1, "/work/api", "deployer"), "", "")
	h.start(11, 10, "/work/api", "kubectl")
	h.send(10, "deployer", asksToDeploy)
	s := find(t, h.list(), "deployer:a")
	equal(t, "row", []string{standing(s), promptOf(s), s.Project, s.Terminal.Pane}, []string{"waiting/permission", "Deploy?", "api", "%10"})
	equal(t, "pid and memory", []int64{int64(s.PID), *s.RSSBytes}, []int64{10, 2000})

	h.send(10, "deployer", `{"event":"PostToolUse","id":"a"}`)
	h.send(10, "deployer", asksToDeploy)
	if again := find(t, h.list(), "deployer:a"); again.Prompt.ID == s.Prompt.ID {
		t.Error("a second prompt has the first one's id")
	}
	h.start(10, 1, "/", "stranger").Start++ // its pid is used again
	h.expect(map[string]string{"deployer:a": "ended"})
}

func TestHooksAloneHoldNoStateForEver(t *testing.T) {
	h := newHooked(t)
	h.start(10, 1, "/", "deployer")
	h.send(10, "deployer", asksToDeploy)
	h.send(10, "deployer", `{"event":"UserPromptSubmit","id":"b"}`)
	h.send(0, "remote", asksToDeploy)
	h.pass(time.Hour)
	h.expect(map[string]string{"deployer:a": "waiting/permission", "deployer:b": "unknown", "remote:a": "waiting/permission"})
	h.pass(24 * time.Hour)
	h.send(10, "deployer", `{"event":"SessionEnd","id":"b"}`)
	h.expect(map[string]string{"deployer:a": "unknown", "deployer:b": "ended/exited", "remote:a": "ended"})
}

func TestAHookGivesAKnownProcessItsSessionAndState(t *testing.T) {
	h := newHooked(t)
	h.start(10, 1, "/", "tool")
	h.start(11, 10, "/", "helper")
	h.start(20, 1, "/", "tool")
	h.send(11, "tool", `{"event":"Stop","id":"earlier"}`)
	h.send(11, "tool", asksToDeploy)
	h.expect(map[string]string{"tool:a": "waiting/permission", "tool:pid-20": "unknown"})

	h.send(20, "guest", asksToDeploy)
	if guest := find(t, h.list(), "guest:a"); guest.PID != 0 {
		t.Errorf("a guest took process %d, which is another session's", guest.PID)
	}
}

func TestStrongerEvidenceBeatsAHook(t *testing.T) {
	for name, tc := range map[string]struct {
		signal agent.Signal
		later  time.Duration
		want   string
	}{
		"the agent's own word":   {agent.Signal{Trust: agent.Reported, State: board.Working}, 0, "working"},
		"a turn that is over":    {agent.Signal{State: board.Idle, Reason: board.Interrupted}, 0, "idle/interrupted"},
		"a transcript moves on":  {agent.Signal{State: board.Working}, time.Minute, "working"},
		"a call may be the wait": {agent.Signal{State: board.Working}, 0, "waiting/permission"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHooked(t)
			*h.reader = scriptedReader{"a", []agent.Signal{tc.signal}, h.now.Add(tc.later)}
			h.start(10, 1, "/", "tool")
			h.send(10, "tool", asksToDeploy)
			h.expect(map[string]string{"tool:a": tc.want})
		})
	}
}
