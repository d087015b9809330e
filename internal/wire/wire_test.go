package wire

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/board"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// sample has a session of which all is known, one whose lists are empty, and one of which nothing could be read.
func sample() *board.Board {
	at := time.Date(2026, 12, 25, 10, 0, 0, 5e8, time.FixedZone("", 3600))
	limit := board.Limit{Host: "laptop", Agent: "codex", Home: "/home/user/.codex", Length: 5 * time.Hour, UsedPercent: 61, ResetsAt: at.Add(time.Hour), SeenAt: at}
	return &board.Board{At: at, Limits: []board.Limit{limit}, Problems: []board.Problem{{Host: "laptop", Source: "tmux", Message: "timed out"}}, Sessions: []board.Session{{
		ID: "claude:1e82", Agent: "claude", Host: "laptop", State: board.Waiting, Reason: board.Permission, Since: at.Add(-time.Minute),
		Prompt: &board.Prompt{
			ID: "9f2c41", Text: "Bash: make && ls <in", Detail: "Build", Answerable: true, Options: []board.Option{{ID: "allow", Label: "Yes"}},
		},
		Unseen: true, StartedAt: at.Add(-time.Hour), Parent: "codex:77aa", PID: 4242, Link: board.Exact,
		Terminal: &board.Terminal{Kind: "tmux", Server: "default", Address: "/socket", Pane: "%3", Location: "work:2.0", TTY: "/dev/pts/3"},
		Cwd:      "/home/user/api", Project: "api", Branch: "auth", Title: "Fix login", Name: "login", Model: "claude-opus-5-6",
		Setup:   board.Setup{Gateway: board.Known("openrouter.ai"), Relay: board.Known(""), Mode: board.Known("plan"), App: "Zed"},
		Resume:  &board.Command{Args: []string{"claude", "--resume", "1e82"}, Dir: "/home/user/api"},
		Version: "2.1.0", Transcript: "/home/user/1e82.jsonl", LastPrompt: "Fix\nit", LastReply: "On it",
		LastAction: "Bash: make", LastActive: at.Add(-time.Second), Todo: &board.Todo{Done: 2, Total: 5},
		Usage:   &board.Usage{Input: 300, CacheWrite: 6000, CacheRead: 90000, Output: 150, CostUSD: new(0.0522)},
		Context: &board.Context{Used: 32100, Window: 1000000, Percent: 8}, CPUPercent: new(0.449), RSSBytes: new(int64(171e6)), Ports: []int{5173},
		Processes: []board.Process{
			{PID: 4300, PPID: 4242, Command: "vite", CPUPercent: new(0.06), RSSBytes: 61e6, Ports: []int{5173}},
			{PID: 4301, PPID: 4300, Command: "sh", Defunct: true},
		},
		Subagents: []board.Subagent{{
			ID: "a1", Name: "Explore", Task: "Find the callers", State: board.Ended, Outcome: board.Completed,
			Subagents: []board.Subagent{{ID: "b2", State: board.Working}},
		}},
		Health: []board.Concern{
			{Kind: board.Silent, Level: board.Critical, Since: at.Add(-time.Hour)},
			{Kind: board.Failing, Level: board.Warning, Count: 3}, {Kind: board.ContextFull, Level: board.Warning, Count: 80},
		},
		Evidence: []board.Evidence{
			{Topic: board.AboutState, Source: "transcript", Saw: "a tool call", At: at, Decided: true},
			{Topic: board.AboutTerminal, Source: "tmux", Saw: "its tty"},
		},
	}, {
		ID: "codex:77aa", Agent: "codex", Host: "laptop", State: board.Waiting, Reason: board.Dialog, Link: board.Inferred,
		Prompt: &board.Prompt{ID: "0b", Text: "Trust?"}, Terminal: &board.Terminal{TTY: "/dev/pts/4"},
		Usage: &board.Usage{Input: 7, UnpricedTokens: 7}, Context: &board.Context{Used: 7},
		CPUPercent: new(0.0), Ports: []int{}, Subagents: []board.Subagent{},
	}, {
		ID: "gemini:pid-9", Agent: "gemini", Host: "laptop", State: board.Unknown, Link: board.Unlinked,
	}}}
}

func TestGolden(t *testing.T) {
	for name, value := range map[string]any{"list.json": FromBoard(sample()), "show.json": FromSession(&sample().Sessions[0])} {
		var got strings.Builder
		if err := Write(&got, value, true); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join("testdata", name)
		if *update {
			if err := os.WriteFile(path, []byte(got.String()), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got.String()); diff != "" || err != nil {
			t.Errorf("%s is a contract: keys may only be added (-update). %v\n%s", name, err, diff)
		}
	}
}

func TestOneLine(t *testing.T) {
	for _, tc := range []struct {
		value any
		want  string
	}{
		{FromBoard(&board.Board{}), `{"schema":1,"generated_at":null,"counts":{"waiting":0,"working":0,"idle":0,"unknown":0,"ended":0},` +
			`"sessions":[],"leftovers":null,"limits":null,"problems":[],"hosts":[]}`},
		{FromPlaces([]board.Place{{Source: "processes", Detail: "a\nb\xff"}}), `[{"source":"processes","path":null,"found":false,"detail":"a\nb�"}]`},
	} {
		var got strings.Builder
		if err := Write(&got, tc.value, false); err != nil || got.String() != tc.want+"\n" {
			t.Errorf("got %s(%v), want %s", got.String(), err, tc.want)
		}
	}
}
