package monitor_test

import (
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/codex"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
)

// onePane is the pane of every process.
type onePane terminal.Pane

func (p onePane) Pane(*proc.Process) (terminal.Pane, bool)         { return terminal.Pane(p), true }
func (onePane) Screen(*proc.Process, time.Duration) (string, bool) { return "", false }

func (p onePane) FreshPane(*proc.Process, time.Duration) (terminal.Pane, bool) {
	return terminal.Pane(p), true
}

func TestCodexWithoutADaemonNeedsAPassOnlyForNews(t *testing.T) {
	const spinner, calling = "⠦ Name | api", "[ ! ] Action Required | Name | api"
	run := func(m *machine) string { return m.script("c0", `await tools.exec_command({cmd: "ls"})`) }
	ask := func(m *machine) string {
		return m.record("response_item", `{"type":"function_call","call_id":"q","name":"request_user_input","arguments":"{}"}`)
	}
	type records = []func(*machine) string
	for _, tc := range []struct {
		name    string
		pane    onePane
		written records
		want    []files.Change
	}{
		{"calls, and then the end", onePane{Title: spinner, Followable: true}, records{run, (*machine).escalateMake, (*machine).turnEnds}, []files.Change{files.Progress, files.Progress, files.Content}},
		{"a question", onePane{Title: spinner, Followable: true}, records{ask}, []files.Change{files.Content}},
		{"the title came before its call", onePane{Title: calling, Followable: true}, records{(*machine).escalateMake}, []files.Change{files.Content}},
		{"the title is watched only during a call", onePane{Title: spinner}, records{run}, []files.Change{files.Content}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			m, id, reader := newMachine(t, noon), threadID(9), codex.New()
			m.thread(m.start(10, 1, "/work/api", "codex", "--no-daemon"), id, "Name")
			m.append(rolloutOf(id), m.turnStarts())
			procs := proc.NewTable(m.system, nil)
			check(t, procs.Scan(m.now, true))
			pass := &agent.Pass{
				Terminals: tc.pane, Now: m.now, Members: []agent.Member{{Process: procs.Get(10), Role: agent.Session}}, Procs: procs,
				Files: files.NewTracker(), UserHome: m.home, Getenv: func(string) string { return "" },
			}
			reader.Observe(pass)
			var got []files.Change
			for _, record := range tc.written {
				m.append(rolloutOf(id), record(m))
				got = append(got, pass.Files.Apply(fsnotify.Event{Name: m.path(rolloutOf(id)), Op: fsnotify.Write}))
			}
			equal(t, "the writes", got, tc.want)
			equal(t, "the next pass", reader.Observe(pass)[0].Session, codex.New().Observe(pass)[0].Session)
		})
	}
}
