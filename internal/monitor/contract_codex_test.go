package monitor_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

type codexTruth struct {
	Billed map[string]struct {
		Source, Session       string
		Input, Cached, Output int64
		CacheWrite            int64 `json:"cache_write"`
	} `json:"billed_tokens"`
	Checkpoints []checkpoint
}

type checkpoint struct {
	Label, State string
	Time         float64
	Title        string                     `json:"pane_title"`
	Statuses     map[string]json.RawMessage `json:"daemon_status"`
	Lines        map[string]int             `json:"rollout_lines"`
}

// codexStates has, for each checkpoint, the end of the id of the thread that it
// is about, its state and, after a bar, its prompt.
var codexStates = map[string]map[string]string{
	"approvals": {
		"fresh": "1225 idle", "streaming": "1225 working/model", "turn-done": "1225 idle/done",
		"command-running": "1225 working/tool", "command-done": "1225 idle/done",
		"command-approval": "1225 waiting/permission|Shell: sleep 3; touch ~/a", "approved-running": "1225 working/tool",
		"approved-done": "1225 idle/done", "command-approval-2": "1225 waiting/permission|Shell: touch ~/b",
		"denied": "1225 idle/interrupted", "patch-approval": "1225 waiting/permission|Patch: /home/user/outside.txt",
		"patch-approved": "1225 idle/done", "edit-auto-approved": "1225 idle/done", "interrupted": "1225 idle/interrupted",
	},
	"classic-tools": {
		"approval": "7272 waiting/permission|Shell: sleep 1", "approved": "7272 idle/done",
		"patch": "7272 waiting/permission|Patch: /home/user/outside.txt", "subagent-closed": "7272 idle/done", "status": "7272 idle/done",
	},
	"daemon-endings": {
		"working-with-children": "6f5b working/tool", "tui-killed": "6f5b working/tool",
		"hangup-while-waiting": "b2e1 waiting/permission|Shell: touch ~/x", "quit-while-working": "87bc working/model",
		"quit-with-background": "5cac idle/done", "reattached": "b2e1 waiting/permission|Shell: touch ~/x",
		"reattached-approved": "b2e1 idle/done", "unloaded": "87bc ended/exited",
		"daemon-killed": "6f5b ended/crashed", "after-daemon-killed": "6f5b ended/crashed",
	},
	"exec-archive": {
		"exec-running": "77a5 working/tool", "exec-done": "77a5 ended/exited", "exec-resumed": "77a5 ended/exited",
		"archived": "77a5 ended/exited", "node-20-wrapper": "2c51 idle/done",
	},
	"hook-answers": {
		"hook-pending": "c882 working/tool", "hook-allowed": "c882 idle/done", "hook-denied": "c882 idle/done",
		"allowed-by-rule": "c882 idle/done", "auto-review": "4a77 idle/done",
	},
	"lifecycle": {
		"two-turns": "3138 idle/done", "renamed": "3138 idle/done", "compacted": "3138 idle/done", "after-compact": "3138 idle/done",
		"new-dialog": "3138 idle/done", "new": "31bc idle", "new-turn": "31bc idle/done", "quit": "31bc idle/done",
		"resumed": "3138 idle/done", "resumed-turn": "3138 idle/done", "forked": "fe55 idle", "forked-turn": "fe55 idle/done",
	},
	"mcp": {
		"mcp-approval": "9d52 waiting/permission|mcp__demo__ping", "mcp-done": "9d52 idle/done", "daemon-stopped": "db14 ended/crashed",
	},
	"no-daemon": {
		"fresh": "fe2a idle", "working-with-children": "fe2a working/tool", "interrupted": "fe2a idle/interrupted",
		"quit": "fe2a ended/exited", "killed": "a85b ended/crashed", "hangup": "7519 ended/crashed",
		"approval": "a4a4 waiting/permission|Shell: true", "after-new": "93a9 idle/done",
	},
	"questions-errors": {
		"question": "d9ea waiting/question|Which colour?", "answered": "d9ea idle/done",
		"async-question": "d9ea working/model", "async-turn-done": "d9ea idle/done",
		"error-400": "2384 waiting/error|Scripted failure.",
		"error-429": "2384 waiting/error|You’ve hit your usage limit. Try again at 6:59 AM.", "retrying": "2384 working/retry",
		"dropped":   "2384 waiting/error|stream disconnected before completion: stream closed before response.completed",
		"recovered": "2384 idle/done",
	},
	"subagents": {
		"before": "ddc4 idle/done", "child-running": "ddc4 working/subagents", "done": "ddc4 idle/done",
		"forked-child-done": "ddc4 idle/done", "child-approval": "ddc4 waiting/permission|Shell: touch ~/c", "child-approved": "ddc4 idle/done",
	},
	"two-sessions": {
		"both-idle": "308f idle/done", "b-waiting": "308f waiting/permission|Shell: touch ~/a",
		"b-still-waiting": "308f waiting/permission|Shell: touch ~/a", "b-answered-over-socket": "308f idle/done",
		"patch": "308f waiting/permission|Patch: /home/user/outside.txt", "patch-declined-over-socket": "308f idle/done",
		"question-answered-over-socket": "308f idle/done", "background-terminal": "302c idle/done", "queued": "302c idle/done",
	},
}

const (
	clientPID, daemonPID = 96, 143
	clientPort           = 40707
)

// codexInstants has each checkpoint twice where there is a daemon: with its socket, and without.
func codexInstants(t *testing.T) []instant {
	t.Helper()
	var instants []instant
	for _, recording := range recordings(t, "codex-*") {
		name, recorded := filepath.Base(recording), readJSON[codexTruth](t, filepath.Join(recording, "truth.json"))
		if len(recorded.Checkpoints) == 0 {
			for id := range recorded.Billed {
				want := truth{id: "codex:" + id, standing: "ended/exited", link: board.Unlinked, tokens: recorded.tokensOf(id)}
				instants = append(instants, instant{"codex/" + name + "/" + id, func(t *testing.T) *machine {
					return codexFiles(t, recording, checkpoint{Time: 1798178400})
				}, want})
			}
		}
		for i, at := range recorded.Checkpoints {
			suffix, state, _ := strings.Cut(codexStates[name][at.Label], " ")
			scene := codexScene{recording: recording, recorded: recorded, at: at, state: state}
			for id := range recorded.Billed {
				if strings.HasSuffix(id, suffix) {
					scene.thread = id
				}
			}
			scene.final = i == len(recorded.Checkpoints)-1 || at.Label == "archived"
			instants = append(instants, scene.instant(name, "files"))
			if _, served := at.Statuses[scene.thread]; served {
				instants = append(instants, scene.instant(name, "socket"))
			}
		}
	}
	return instants
}

func (c codexTruth) tokensOf(session string) *board.Usage {
	var u board.Usage
	for _, n := range c.Billed {
		if n.Session == session {
			u.Input, u.Output = u.Input+n.Input-n.Cached-n.CacheWrite, u.Output+n.Output
			u.CacheRead, u.CacheWrite = u.CacheRead+n.Cached, u.CacheWrite+n.CacheWrite
		}
	}
	return &u
}

// codexScene rebuilds a checkpoint. The files, title and statuses are as
// recorded; the processes are made up to fit them.
type codexScene struct {
	recording     string
	recorded      codexTruth
	at            checkpoint
	thread, state string
	final         bool // the thread's files are whole
}

func (c codexScene) instant(name, source string) instant {
	want := truth{id: "codex:" + c.thread, pid: clientPID, link: board.Exact}
	want.standing, want.prompt, _ = strings.Cut(c.state, "|")
	_, served := c.at.Statuses[c.thread]
	switch {
	case strings.HasPrefix(c.state, "ended"):
		want.pid, want.link = 0, board.Unlinked
	case strings.HasSuffix(c.at.State, "no terminal"):
		want.pid = 0
	case served && source == "files":
		want.link = board.Inferred
	}
	if c.final {
		want.tokens = c.recorded.tokensOf(c.thread)
	}
	return instant{name: fmt.Sprintf("codex/%s/%s/%s", name, c.at.Label, source), want: want, build: func(t *testing.T) *machine {
		m := codexFiles(t, c.recording, c.at)
		c.addProcesses(m, want.pid != 0)
		if source == "socket" {
			d := m.serveDaemon()
			for id, status := range c.at.Statuses {
				d.set(id, string(status), "")
			}
			d.setPort(c.thread, clientPort)
		}
		return m
	}}
}

func (c codexScene) addProcesses(m *machine, hasClient bool) {
	hold := func(id string) string {
		m.write(".codex/thread-writer-locks/"+id+".lock", "")
		m.date(".codex/thread-writer-locks/"+id+".lock", m.now.Add(-time.Hour))
		return m.path(".codex/thread-writer-locks/" + id + ".lock")
	}
	if c.at.Statuses != nil {
		daemon := m.start(daemonPID, 1, "/home/user/proj", "codex", "app-server", "--listen", "unix://", "--managed-daemon")
		for _, id := range slices.Sorted(maps.Keys(c.at.Statuses)) {
			if c.recorded.Billed[id].Source != "thread_title" {
				daemon.Files = append(daemon.Files, hold(id))
			}
		}
	}
	if c.at.Label == "tui-killed" {
		command := m.start(daemonPID+1, daemonPID, "/home/user/proj", "/bin/bash", "-c", "sleep 1005 & sleep 1006")
		command.Env["CODEX_THREAD_ID"], command.StartedAt = c.thread, m.now.Add(-4*time.Second)
	}
	if !hasClient {
		return
	}
	client := m.start(clientPID, 1, "/home/user/proj", "codex")
	client.Ports = []int{clientPort}
	m.terminal.Show(client, c.at.Title, "")
	if _, served := c.at.Statuses[c.thread]; !served {
		client.Files, client.Args = []string{hold(c.thread)}, []string{"codex", "--no-daemon"}
	}
	switch c.at.Label {
	case "exec-running":
		client.Args = []string{"codex", "exec", "--json", "BASH sleep 6"}
	case "forked", "forked-turn":
		client.Args = []string{"codex", "fork", "01a2abca-8989-7ad1-87aa-83873f4d3138"}
	}
}

// codexFiles returns a machine with a recording's files as they were at a checkpoint.
func codexFiles(t *testing.T, recording string, at checkpoint) *machine {
	t.Helper()
	m := newMachine(t, time.UnixMilli(int64(at.Time*1000)).UTC())
	recordedFiles(t, recording, func(name, content string) {
		lines := slices.Collect(strings.Lines(content))
		count, written := at.Lines[path.Base(name)]
		switch {
		case name == "session_index.jsonl":
			lines = slices.DeleteFunc(lines, func(line string) bool {
				var entry struct {
					At time.Time `json:"updated_at"`
				}
				check(t, json.Unmarshal([]byte(line), &entry))
				return entry.At.After(m.now)
			})
		case written:
			lines = lines[:count]
		case at.Label != "" && !strings.HasPrefix(name, "archived"):
			return
		}
		m.write(".codex/"+name, strings.Join(lines, ""))
	})
	return m
}
