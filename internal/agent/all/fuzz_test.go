package all_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/text"
)

// FuzzCommandLines starts a process with any arguments, which zero bytes part, in a pane with any title and screen.
func FuzzCommandLines(f *testing.F) {
	for _, a := range all.Agents() {
		f.Add(agent.Program(a)+"\x00--resume\x00c6b62c6f-7ead-4fd6-9922-e952131177ff\x00--model=m", "[ ! ] Action Required | a | b", "❯ 1. Yes\n  2. No\n")
	}
	f.Add("node\x00--require\x00x\x00/lib/node_modules/@openai/codex/bin/codex.js\x00exec", "", "")
	f.Add("ollama\x00run\x00\x1b[2J", "", "")
	f.Add("bash\x00-c\x00source /h/.claude/shell-snapshots/a.sh && eval 'ls' < /dev/null", "", "")
	f.Fuzz(func(t *testing.T, line, title, screen string) {
		args := strings.Split(line, "\x00")
		m := agenttest.New(t, time.Unix(100000, 0))
		m.Terminal.Show(m.Start(10, 1, "/work", args...), title, screen)
		m.Start(11, 10, "/work", args...)
		for _, s := range m.List().Sessions {
			shown := s.ID + s.Model + s.Title + s.LastAction + s.Setup.Mode.Value + agenttest.Prompt(&s)
			for _, p := range s.Processes {
				shown += p.Command
			}
			if s.PID != 10 && s.PID != 11 || text.Visible(shown) != shown {
				t.Errorf("%q is the session %+v", args, s)
			}
		}
	})
}

// FuzzRecords gives any line to all that reads one by itself: the ledger's clerks, and the readers of runs and status lines.
func FuzzRecords(f *testing.F) {
	kinds := map[string]bool{}
	must(f, fs.WalkDir(os.DirFS("../.."), ".", func(name string, _ fs.DirEntry, err error) error {
		if filepath.Ext(name) != ".jsonl" || !strings.Contains(name, "/chores/") && !strings.Contains(name, "/subagent") {
			return err
		}
		content, err := os.ReadFile(filepath.Join("../..", name))
		for line := range bytes.Lines(content) {
			if kind := strings.Join(strings.Split(name, "/")[:3], "/"); bytes.Contains(bytes.ToLower(line), []byte(`tokens"`)) && !kinds[kind] {
				kinds[kind] = true
				f.Add(bytes.TrimSpace(line))
			}
		}
		return err
	}))
	f.Add([]byte(`{"type":"result","session_id":"a","is_error":true,"rate_limits":{"five_hour":{"used_percentage":5,"resets_at":1}}}`))
	everyone := all.Agents()
	f.Fuzz(func(t *testing.T, line []byte) {
		if len(line) == 0 {
			return
		}
		for _, a := range everyone {
			if headless, ok := a.(agent.Headless); ok {
				headless.Hear(line)
			}
			if host, ok := a.(agent.StatusLineHost); ok {
				host.ReadStatus(line, "/h", func(string) string { return "" })
			}
			accountant, ok := a.(agent.Accountant)
			if !ok {
				continue
			}
			for _, book := range accountant.Books("/h") {
				for _, name := range []string{"c6b62c6f-7ead-4fd6-9922-e952131177ff.jsonl", "events.jsonl", "wire.jsonl", "chats/session-1.jsonl",
					"rollout-2026-12-25T05-52-44-01a2abc2-4174-7480-aef7-cf7be5f9a50d.jsonl"} {
					if clerk, ok := book.Clerk(filepath.Join(book.Folder, "a", "b", name)).(agent.LineClerk); ok {
						clerk.Add(line, auditor{t})
					}
				}
			}
		}
	})
}

// auditor fails on a count that would take tokens out of a sum.
type auditor struct{ *testing.T }

func (auditor) Account(agent.Account) {}

func (a auditor) Response(r agent.Response) {
	if min(r.Input, r.Output, r.CacheRead, r.CacheWrite) < 0 {
		a.Errorf("the response is %+v", r.Reply)
	}
}
