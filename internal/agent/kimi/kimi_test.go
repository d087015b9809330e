package kimi_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

// The files in testdata are a run of Kimi Code 2.1.0 in this folder, less the records that are not read.
const (
	folder  = "/home/user/proj"
	id      = "session_8b84f6c1-08b5-48ad-b3e5-0decafe6945c"
	session = ".kimi-code/sessions/wd_proj_7d73bf4fdeae/" + id
	mainLog = session + "/agents/main/wire.jsonl"
)

func recorded(t *testing.T, name string, lines int) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.SplitAfter(string(content), "\n")[:lines], "")
}

func start(m *agenttest.Machine, pid int) *proctest.Process {
	p := m.Start(pid, 1, folder, "kimi-code", "", "")
	p.Exe, p.Session = "/usr/bin/node", pid
	return p
}

func machine(t *testing.T, lines int) *agenttest.Machine {
	t.Helper()
	m := agenttest.New(t, time.UnixMilli(1798191740000))
	start(m, 10)
	m.Write(session+"/state.json", `{"version":2,"cwd":"`+folder+`","createdAt":1798191692834,"title":"Write the date"}`)
	m.Write(mainLog, recorded(t, "main", lines))
	return m
}

func TestEachMomentOfARun(t *testing.T) {
	m, before := machine(t, 0), ""
	for _, moment := range []struct {
		lines            int
		standing, prompt string
	}{
		{4, "idle", ""}, {5, "working/model", ""}, {10, "waiting/permission", "Bash: date > f"}, {13, "working/tool", ""}, {19, "idle/done", ""},
		{38, "idle/interrupted", ""}, {42, "waiting/error", "400 scripted failure"}, {48, "waiting/question", "Which colour?"}, {69, "idle/done", ""},
	} {
		now := recorded(t, "main", moment.lines)
		m.Append(mainLog, now[len(before):])
		before = now
		s := m.Session("kimi:" + id)
		agenttest.Equal(t, "state", agenttest.Standing(s)+" "+agenttest.Prompt(s), moment.standing+" "+moment.prompt)
	}
	m.Write(session+"/agents/agent-0/wire.jsonl", recorded(t, "agent-0", 10))
	s := m.Session("kimi:" + id)
	agenttest.Equal(t, "tokens, by the model's ledger", agenttest.Counts(s.Usage), board.Usage{Input: 30000, CacheRead: 20000, Output: 563})
	agenttest.Equal(t, "facts", []string{s.Title, s.Model, s.LastReply, string(s.Link), s.Subagents[0].Name, string(s.Subagents[0].Outcome)},
		[]string{"Write the date", "scripted", "tool finished", "inferred", "coder", "completed"})
	agenttest.Equal(t, "the ledger", m.Spent().Rows, []board.UsageRow{{Key: s.ID, Title: s.Title, Project: "proj", Usage: *s.Usage}})
}

func TestKilledInADialogAndResumed(t *testing.T) {
	m := machine(t, 10)
	m.System.End(10)
	s := m.Session("kimi:" + id)
	agenttest.Equal(t, "ended", agenttest.Standing(s), "ended/crashed")
	agenttest.Equal(t, "resume", *s.Resume, board.Command{Args: []string{"kimi", "--session", id}, Dir: folder})

	m.Pass(time.Hour)
	start(m, 11)
	agenttest.Equal(t, "a new process", agenttest.Standings(m.List()), map[string]string{"kimi:pid-11": "unknown", "kimi:" + id: "ended/crashed"})
	m.Date(mainLog, m.Now)
	agenttest.Equal(t, "resumed", agenttest.Standings(m.List()), map[string]string{"kimi:" + id: "idle"})
}

func TestTwoInOneFolderAreNotGuessed(t *testing.T) {
	m := machine(t, 19)
	other := start(m, 11)
	agenttest.Equal(t, "rows", agenttest.Standings(m.List()), map[string]string{"kimi:pid-10": "unknown", "kimi:pid-11": "unknown"})
	agenttest.Equal(t, "link", m.Session("kimi:pid-10").Link, board.Ambiguous)
	m.Terminal.Show(m.System.Processes[10], "", "No session yet")
	m.Terminal.Show(other, "", "✨ BASH date > f")
	agenttest.Equal(t, "by its screen", m.Session("kimi:"+id).PID, 11)
}

func TestAForkIsNotBilledForItsHistory(t *testing.T) {
	m := machine(t, 25)
	m.Write(session+"/state.json", `{"createdAt":1798191696000}`)
	agenttest.Equal(t, "tokens", agenttest.Counts(m.Session("kimi:"+id).Usage), board.Usage{Input: 1800, CacheRead: 1200, Output: 60})
}

func TestANewerFormatCostsOnlyTheDetails(t *testing.T) {
	m := machine(t, 0)
	m.Write(mainLog, strings.Replace(recorded(t, "main", 10), `"1.5"`, `"2.0"`, 1))
	b := m.List()
	agenttest.Equal(t, "rows", agenttest.Standings(b), map[string]string{"kimi:" + id: "unknown"})
	agenttest.Mentions(t, b.Problems, "wire.jsonl has the format 2.0")
}

func TestThePredecessor(t *testing.T) {
	m := agenttest.New(t, time.Unix(1798191740, 0))
	m.Start(10, 1, "/", "Kimi Code").Exe = "/usr/bin/python3.13"
	m.Start(11, 1, "/", "kimi-code-bg-worker").Exe = "/usr/bin/python3.13"
	const path = ".kimi/sessions/6666cd76f96956469e7be39d750cc7d9/s1/wire.jsonl"
	line := func(kind, payload string) string {
		return `{"timestamp": 1798191730.5, "message": {"type": "` + kind + `", "payload": ` + payload + "}}\n"
	}
	status := line("StatusUpdate", `{"message_id": "m1", "token_usage": {"input_other": 5, "output": 7, "input_cache_read": 9, "input_cache_creation": 1}}`)
	m.Write(path, line("TurnBegin", `{"user_input": "Fix it"}`)+status+status)
	agenttest.Equal(t, "rows", agenttest.Standings(m.List()), map[string]string{"kimi:s1": "working/model"})
	m.Append(path, line("TurnEnd", "{}"))
	s := m.Session("kimi:s1")
	agenttest.Equal(t, "state", agenttest.Standing(s)+" "+s.Title, "idle/done Fix it")
	agenttest.Equal(t, "tokens", agenttest.Counts(s.Usage), board.Usage{Input: 5, CacheWrite: 1, CacheRead: 9, Output: 7})
}
