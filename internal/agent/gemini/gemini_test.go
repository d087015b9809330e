package gemini_test

import (
	"crypto/sha256"
	"fmt"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/board"
)

const (
	chats   = ".gemini/tmp/proj/chats/"
	firstID = "05aee671-6674-4152-98a5-39f5b9575d0d"
	first   = chats + "session-2026-12-25T05-40-05aee671.jsonl"
)

func TestRecordings(t *testing.T) {
	for name, want := range map[string]agenttest.Want{
		"idle-start":          {Standing: "idle"},
		"permission":          {Standing: "waiting/permission", Prompt: "Shell: touch made.txt; sleep 8"},
		"tool-running":        {Standing: "working/tool"},
		"denied":              {Standing: "idle/interrupted"},
		"subagent-permission": {Standing: "waiting/permission", Prompt: "Shell: touch sub.txt; sleep 2"},
	} {
		t.Run(name, func(t *testing.T) {
			r := agenttest.Load(t, "testdata/"+name)
			want.Link = board.Inferred
			agenttest.Equal(t, "tokens", agenttest.Counts(r.Verify(want).Usage), agenttest.Sum(r.Truth.Served...))
		})
	}
}

func TestEndedSessionsKeepTheTokensThatWereEditedAway(t *testing.T) {
	r := agenttest.Load(t, "testdata/killed")
	last := r.Verify(agenttest.Want{Standing: "ended", Link: board.Unlinked})
	earlier := r.Session(firstID)
	agenttest.Equal(t, "the first's tokens", agenttest.Counts(earlier.Usage), agenttest.Sum(r.Truth.Served[:11]...))
	agenttest.Equal(t, "the second's tokens", agenttest.Counts(last.Usage), agenttest.Sum(r.Truth.Served[11:]...))
	agenttest.Equal(t, "title", earlier.Title, "Scripted title")
	sub := earlier.Subagents[0]
	agenttest.Equal(t, "subagent", []string{sub.Name, sub.Task, string(sub.Outcome)}, []string{"generalist", "BASH touch sub.txt; sleep 2", "completed"})
	agenttest.Equal(t, "its tokens", agenttest.Counts(sub.Usage), agenttest.Sum(r.Truth.Served[8:10]...))
}

func TestATranscriptIsBelievedOnlyWhereTheScreenAgrees(t *testing.T) {
	r, other := agenttest.Load(t, "testdata/permission"), agenttest.Load(t, "testdata/subagent-permission")
	r.Terminal.Show(r.Agent(), other.Title, other.Screen)
	agenttest.Equal(t, "prompt", agenttest.Prompt(r.Session(firstID)), "Shell: touch sub.txt; sleep 2")
}

func TestTheScreenStandsInForATitleThatIsTurnedOff(t *testing.T) {
	r := agenttest.Load(t, "testdata/permission")
	r.Terminal.Show(r.Agent(), "Gemini CLI (proj)", r.Screen)
	agenttest.Equal(t, "state", agenttest.Standing(r.Session(firstID)), "waiting/permission")
}

func TestLinksWithoutATerminal(t *testing.T) {
	m := agenttest.New(t, time.Date(2026, 12, 25, 9, 1, 0, 0, time.UTC))
	m.Write(".gemini/projects.json", `{"projects": {"/proj": "proj"}}`)
	begin := func(id, at string) {
		m.Write(chats+"session-2026-12-25T09-00-"+id+".jsonl", fmt.Sprintf(`{"sessionId":%q,"startTime":"2026-12-25T09:00:%sZ"}
{"id":"1","timestamp":"2026-12-25T09:00:%[2]s.5Z","type":"user","content":[{"text":"Hello"}]}
`, id, at))
	}
	links := func() map[string]int {
		pids := map[string]int{}
		for _, s := range m.List().Sessions {
			pids[fmt.Sprint(s.ID, " ", s.Link, " ", agenttest.Standing(&s))] = s.PID
		}
		return pids
	}
	m.Start(10, 1, "/proj", "node", "/bin/gemini")
	later := m.Start(20, 1, "/proj", "node", "/bin/gemini")
	begin("a", "02")
	begin("b", "07")
	agenttest.Equal(t, "two that began at once", links(), map[string]int{"gemini:pid-10 ambiguous unknown": 10, "gemini:pid-20 ambiguous unknown": 20})

	later.StartedAt = later.StartedAt.Add(5 * time.Second)
	agenttest.Equal(t, "one after the other", links(), map[string]int{"gemini:a inferred working/model": 10, "gemini:b inferred working/model": 20})

	m.Write(".gemini/tmp/proj/logs.json", `[{"sessionId": "a", "message": "/clear", "timestamp": "2026-12-25T09:00:49.9Z"}]`)
	begin("c", "50")
	agenttest.Equal(t, "after /clear", links(), map[string]int{
		"gemini:c inferred working/model": 10, "gemini:b inferred working/model": 20, "gemini:a none ended/replaced": 0,
	})
}

func TestTheOlderFormat(t *testing.T) {
	r := agenttest.Load(t, "testdata/permission")
	r.Remove(".gemini")
	path := fmt.Sprintf(".gemini/tmp/%x/chats/session-2026-12-25T05-40-05aee671.json", sha256.Sum256([]byte(r.Truth.Cwd)))
	chat := "\ufeff" + `{
  "sessionId": "` + firstID + `",
  "startTime": "2026-12-25T05:40:04.426Z",
  "messages": [
    {"id": "1", "timestamp": "2026-12-25T05:40:07Z", "type": "user", "content": "Make the file"},
    {
      "id": "2", "timestamp": "2026-12-25T05:40:08Z", "type": "gemini", "content": "I will make it.", "model": "gemini-2.5-pro",
      "tokens": {"input": 1000, "output": 51, "cached": 400, "thoughts": 7, "tool": 3, "total": 1061}
    }
  ]
}`
	r.Write(path, chat)
	// The call is not on disk while it waits.
	s := r.Verify(agenttest.Want{Standing: "waiting/permission", Prompt: "Shell: touch made.txt; sleep 8", Link: board.Inferred})
	want := board.Usage{Input: 603, CacheRead: 400, Output: 58}
	agenttest.Equal(t, "tokens", agenttest.Counts(s.Usage), want)
	agenttest.Equal(t, "title", s.Title, "Make the file")

	r.Write(path, chat[:len(chat)/2])
	r.Pass(time.Minute)
	b := r.List()
	agenttest.Mentions(t, b.Problems, "half-written")
	agenttest.Equal(t, "tokens of a torn file", agenttest.Counts(agenttest.Find(t, b, firstID).Usage), want)
}

func TestAStrangeStoreCostsTheDetailsAndNotTheRow(t *testing.T) {
	r := agenttest.Load(t, "testdata/permission")
	r.Write(first, `{"format": 9, "session": "?"}`+"\nnot JSON\n")
	r.Pass(time.Minute)
	b := r.List()
	agenttest.Equal(t, "sessions", agenttest.Standings(b), map[string]string{"gemini:pid-130": "waiting/permission"})
	agenttest.Mentions(t, b.Problems, "05aee671.jsonl names no session")
}

func TestWhatIsASession(t *testing.T) {
	m := agenttest.New(t, time.Now())
	m.Start(10, 1, "/a", "node", "/bin/gemini", "-i", "mcp", "--yolo")
	m.Start(11, 1, "/b", "node", "/bin/gemini", "mcp", "list")
	m.Start(12, 1, "/c", "node", "/bin/gemini", "--list-sessions")
	m.Start(13, 1, "/d", "node", "server.js", "gemini")
	b := m.List()
	agenttest.Equal(t, "sessions", agenttest.Standings(b), map[string]string{"gemini:pid-10": "unknown"})
	agenttest.Equal(t, "approvals off", b.Sessions[0].Setup.ApprovalsOff, true)
}

func TestACommandIsShownWithoutItsWrapping(t *testing.T) {
	s := agenttest.Load(t, "testdata/tool-running").Session(firstID)
	agenttest.Equal(t, "command", s.Processes[0].Command, "bash -c touch made.txt; sleep 8")
}

func TestAWorkerThatHasJustForkedIsStillTheSession(t *testing.T) {
	r := agenttest.Load(t, "testdata/permission")
	twin := *r.Agent()
	twin.PID, twin.PPID = 999, r.Truth.PID
	r.System.Add(&twin)
	r.Verify(agenttest.Want{Standing: "waiting/permission", Prompt: "Shell: touch made.txt; sleep 8", Link: board.Inferred})
}

func TestAResumeIsLinkedBeforeItWrites(t *testing.T) {
	r := agenttest.Load(t, "testdata/killed")
	r.Pass(time.Hour)
	r.Start(500, 1, r.Truth.Cwd, "node", "/bin/gemini", "--resume", r.Truth.SessionID)
	s := r.Session(r.Truth.SessionID)
	agenttest.Equal(t, "pid", s.PID, 500)
	agenttest.Equal(t, "state, though its last call has no result", agenttest.Standing(s), "idle")
}
