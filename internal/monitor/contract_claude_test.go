package monitor_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

type claudeTruth struct {
	PID        int    `json:"pid"`
	SessionID  string `json:"session_id"`
	CapturedAt int64  `json:"captured_at_ms"`
	Title      string `json:"terminal_title"`
	Tokens     map[string]struct {
		Input      int64 `json:"input_tokens"`
		CacheWrite int64 `json:"cache_creation_input_tokens"`
		CacheRead  int64 `json:"cache_read_input_tokens"`
		Output     int64 `json:"output_tokens"`
	} `json:"tokens"`
}

type recordedProcess struct {
	PID, PPID      int
	TTY            int `json:"tty_nr"`
	State          string
	StartTime      uint64
	Comm, Exe, Cwd string
	Argv           []string
}

// claudeStates is each recording's state and, after a bar, its prompt.
var claudeStates = map[string]string{
	"api-error": "waiting/error|API Error: 500 Scripted error 500. This is a server-side issue, usually temporary — " +
		"try again in a moment. If it persists, check your inference gateway (127.0.0.1:18401).",
	"api-retry":               "working/model", // no file records a retry
	"approved":                "idle/done",
	"ask-user-question":       "waiting/question|Which colour?",
	"background-bash":         "idle/background",
	"background-bash-done":    "idle/done",
	"cleared":                 "idle/done",
	"compacted":               "idle/done",
	"daemon-session":          "waiting/permission|Bash: touch q",
	"denied":                  "idle/interrupted",
	"ends-with-question":      "idle/asked",
	"exited":                  "ended/exited",
	"forked":                  "idle/done",
	"fresh":                   "idle",
	"hook-allowed":            "idle/done",
	"idle":                    "idle/done",
	"interrupted":             "idle/interrupted",
	"interrupted-early":       "idle/interrupted",
	"killed":                  "ended/crashed",
	"leftovers-after-exit":    "ended/exited",
	"leftovers-after-kill":    "ended/crashed",
	"mcp-elicitation":         "waiting/question|Your name?",
	"menu-open":               "idle",
	"permission-bash":         "waiting/permission|Bash: touch made.txt; sleep 5",
	"permission-behind-draft": "waiting/permission|Bash: touch k3",
	"permission-edit":         "waiting/permission|Edit: /home/user/proj/a.txt",
	"plan-approval":           "waiting/plan|Plan: 1. Do the thing.",
	"print-mode":              "working/model",
	"rate-limited":            "waiting/error|API Error: Request rejected (429) · Scripted error 429",
	"renamed":                 "idle/done",
	"resumed":                 "idle/done",
	"streaming":               "working/model",
	"subagent-background":     "working/subagents",
	"subagent-done":           "idle/done",
	"subagent-foreground":     "working/subagents",
	"subagent-permission":     "waiting/permission|Bash: touch sub.txt",
	// While another program's hook holds the request, the CLI shows no dialog and says that it is busy.
	"subagent-permission-held-by-hook": "working/subagents",
	"suspended":                        "idle/suspended",
	"tool-running":                     "working/tool",
	"two-in-one-folder":                "waiting/permission|Bash: touch y",
	"worktree":                         "idle/done",
}

// claudeDetails checks what else a recording was made to show.
var claudeDetails = map[string]func(*testing.T, *board.Session){
	"idle": func(t *testing.T, s *board.Session) {
		equal(t, "title, model, project, branch", []string{s.Title, s.Model, s.Project, s.Branch},
			[]string{"Scripted title", "claude-opus-5-6", "proj", ""})
		equal(t, "cost", s.Usage.CostUSD, new(0.0174))
		equal(t, "context", s.Context, &board.Context{Used: 32100, Window: 1_000_000, Usable: 400_000, Percent: 8})
		equal(t, "unseen", s.Unseen, true)
	},
	"fresh":     func(t *testing.T, s *board.Session) { equal(t, "usage", s.Usage, nil) },
	"renamed":   func(t *testing.T, s *board.Session) { equal(t, "title", s.Title, "my task") },
	"compacted": func(t *testing.T, s *board.Session) { equal(t, "context", s.Context.Used, 2944) },
	"ask-user-question": func(t *testing.T, s *board.Session) {
		equal(t, "options", s.Prompt.Options, []board.Option{{ID: "1", Label: "Red"}, {ID: "2", Label: "Blue"}})
	},
	"permission-edit": func(t *testing.T, s *board.Session) { equal(t, "diff", s.Prompt.Detail, "- old\n+ new") },
	"tool-running": func(t *testing.T, s *board.Session) {
		equal(t, "the Bash call's shell", strings.HasPrefix(s.Processes[0].Command, "bash -c '"), true)
	},
	"daemon-session": func(t *testing.T, s *board.Session) {
		equal(t, "processes: the worker, without daemon and spares", []int{len(s.Processes), s.Processes[0].PID}, []int{1, 174})
	},
	"subagent-permission": func(t *testing.T, s *board.Session) {
		var got []string
		for _, sub := range s.Subagents {
			got = append(got, strings.Join([]string{sub.Name, sub.Task, string(sub.State), string(sub.Outcome)}, "|"))
		}
		equal(t, "subagents", got, []string{
			"general-purpose|Scripted subagent|ended|completed", "general-purpose|Scripted subagent|waiting|",
		})
	},
}

func claudeInstants(t *testing.T) []instant {
	t.Helper()
	var instants []instant
	for _, recording := range recordings(t, "claude-*") {
		name, recorded := filepath.Base(recording), readJSON[claudeTruth](t, filepath.Join(recording, "truth.json"))
		want := truth{id: "claude:" + recorded.SessionID, pid: recorded.PID, link: board.Exact, also: claudeDetails[name]}
		want.standing, want.prompt, _ = strings.Cut(claudeStates[name], "|")
		want.tokens = new(board.Usage)
		for kind, n := range recorded.Tokens {
			if kind != "side_requests" { // titles, which are recorded nowhere
				want.tokens.Input, want.tokens.Output = want.tokens.Input+n.Input, want.tokens.Output+n.Output
				want.tokens.CacheWrite, want.tokens.CacheRead = want.tokens.CacheWrite+n.CacheWrite, want.tokens.CacheRead+n.CacheRead
			}
		}
		switch {
		case name == "compacted": // one of its side requests is the compaction, which is
			want.tokens.Input, want.tokens.Output = want.tokens.Input+7, want.tokens.Output+3
		case name == "daemon-session":
			want.pid, want.live = 0, 1
		case strings.HasPrefix(want.standing, "ended"):
			want.pid, want.link = 0, board.Unlinked
		}
		instants = append(instants, instant{"claude/" + name, func(t *testing.T) *machine { return recordedClaude(t, name) }, want})
	}
	return instants
}

// recordedClaude returns the machine of a recording.
func recordedClaude(t *testing.T, name string) *machine {
	t.Helper()
	recording := filepath.Join("testdata", "claude-2.1.358", name)
	recorded := readJSON[claudeTruth](t, filepath.Join(recording, "truth.json"))
	m := newMachine(t, time.UnixMilli(recorded.CapturedAt).UTC())
	recordedFiles(t, recording, func(name, content string) {
		m.write(".claude/"+name, content)
		if written := lastWrite(content); strings.HasSuffix(name, ".jsonl") {
			m.date(".claude/"+name, written)
		}
	})
	screen, _ := os.ReadFile(filepath.Join(recording, "screen.txt"))
	for _, p := range readJSON[[]recordedProcess](t, filepath.Join(recording, "processes.json")) {
		process := m.system.Add(&proctest.Process{
			Stat: proc.Stat{
				ID: proc.ID{PID: p.PID, Start: p.StartTime}, PPID: p.PPID, Name: p.Comm, Stopped: p.State == "T",
				StartedAt: m.now.Add(-5 * time.Minute),
			},
			Args: p.Argv, Cwd: p.Cwd, Exe: p.Exe,
		})
		if p.TTY != 0 {
			m.terminal.Show(process, recorded.Title, string(screen))
		}
	}
	return m
}

// lastWrite works out a transcript's modification time, which a checkout does not keep.
func lastWrite(transcript string) (last time.Time) {
	for line := range strings.Lines(transcript) {
		var record struct {
			Timestamp                time.Time
			StartTime, TotalDuration int64
		}
		_ = json.Unmarshal([]byte(line), &record)
		for _, at := range []time.Time{record.Timestamp, time.UnixMilli(record.StartTime + record.TotalDuration)} {
			if at.After(last) {
				last = at
			}
		}
	}
	return last
}
