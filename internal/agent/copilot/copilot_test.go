package copilot_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/board"
)

const (
	first  = "0e2f210b-519d-4f25-bc6b-9dbfdce3b366"
	folder = ".copilot/session-state/" + first + "/"
)

func load(t *testing.T, name string) *agenttest.Recording {
	t.Helper()
	return agenttest.Load(t, filepath.Join("testdata", name))
}

func TestRecordings(t *testing.T) {
	for name, want := range map[string]agenttest.Want{
		"idle-start":          {Standing: "idle"},
		"turn-finished":       {Standing: "idle/done"},
		"working":             {Standing: "working/model"},
		"permission":          {Standing: "waiting/permission", Prompt: "Shell: date > made.txt; sleep 8"},
		"tool-running":        {Standing: "working/tool"},
		"subagent-permission": {Standing: "waiting/permission", Prompt: "Shell: date > sub.txt; sleep 2"},
	} {
		t.Run(name, func(t *testing.T) {
			r := load(t, name)
			want.Link = board.Exact
			agenttest.Equal(t, "tokens", agenttest.Counts(r.Verify(want).Usage), agenttest.Sum(r.Truth.Served...))
		})
	}
}

func TestAKilledRun(t *testing.T) {
	r := load(t, "killed")
	s := r.Verify(agenttest.Want{Standing: "ended/crashed", Link: board.Unlinked})
	served, b := r.Truth.Served, r.List()
	agenttest.Equal(t, "tokens, through a resume", agenttest.Counts(s.Usage), agenttest.Sum(append(served[:11:11], served[len(served)-1])...))
	agenttest.Equal(t, "the subagent's tokens", agenttest.Counts(s.Subagents[0].Usage), agenttest.Sum(served[8:10]...))
	agenttest.Equal(t, "resume", s.Resume, &board.Command{Args: []string{"copilot", "--resume=" + first}, Dir: r.Truth.Cwd})
	agenttest.Equal(t, "the other session", agenttest.Standing(agenttest.Find(t, b, "3d844ce5")), "ended/exited")
	if len(b.Leftovers) != 1 || b.Leftovers[0].Session != s.ID || b.Leftovers[0].Title != "SAY hello" {
		t.Errorf("the leftovers are %+v", b.Leftovers)
	}
}

func TestALockOlderThanItsProcessIsStale(t *testing.T) {
	r := load(t, "permission")
	r.Pass(time.Hour)
	r.Agent().StartedAt, r.Agent().Files = r.Now, nil
	agenttest.Equal(t, "sessions", agenttest.Standings(r.List()), map[string]string{"copilot:pid-96": "unknown", "copilot:" + first: "ended/crashed"})
}

func TestASessionWithoutALock(t *testing.T) {
	r := load(t, "turn-finished")
	r.Remove(folder + "inuse.96.lock")
	agenttest.Equal(t, "link", r.Session(first).Link, board.Inferred)

	r.Start(200, 1, r.Truth.Cwd, "copilot", "--continue")
	b := r.List()
	agenttest.Equal(t, "with a rival", agenttest.Standings(b), map[string]string{"copilot:pid-96": "unknown", "copilot:pid-200": "unknown"})
	agenttest.Equal(t, "link", b.Sessions[0].Link, board.Ambiguous)
}

func TestTwoSessionsOfOneNameTakeNoKeys(t *testing.T) {
	r := load(t, "permission")
	r.Terminal.Shown[0].Typable = true
	agenttest.Equal(t, "answerable alone", r.Session(first).Prompt.Answerable, true)
	const twin = ".copilot/session-state/11111111-519d-4f25-bc6b-9dbfdce3b366/"
	for _, name := range []string{"events.jsonl", "workspace.yaml", "inuse.96.lock"} {
		r.Write(twin+name, r.Read(folder+name))
	}
	r.Agent().Files = append(r.Agent().Files, r.Path(twin+"inuse.96.hold"))
	b := r.List()
	agenttest.Equal(t, "sessions", b.Counts().Waiting, 2)
	agenttest.Equal(t, "answerable", b.Sessions[0].Prompt.Answerable || b.Sessions[1].Prompt.Answerable, false)
}

func TestBadFilesCostOnlyTheirDetails(t *testing.T) {
	r := load(t, "permission")
	r.Write(folder+"events.jsonl", strings.Replace(r.Read(folder+"events.jsonl"), `"version":1`, `"version":2`, 1))
	r.Write(".copilot/open-sessions-state.json", `{"0e`)
	b := r.List()
	s := agenttest.Find(t, b, first)
	agenttest.Equal(t, "state and title", []string{agenttest.Standing(s), s.Title}, []string{"unknown", "SAY hello"})
	agenttest.Mentions(t, b.Problems, "events.jsonl has format 2, from Copilot 1.0.102")
	agenttest.Mentions(t, b.Problems, "open-sessions-state.json")
}

func TestNames(t *testing.T) {
	for yaml, want := range map[string]string{
		`'It''s: "x"'`: `It's: "x"`, `"a\tb"`: "a b", "|-\n  one: 1\n  two": "one: 1 two", "plain\r": "plain",
	} {
		r := load(t, "turn-finished")
		r.Write(folder+"workspace.yaml", "\ufeffname: "+yaml+"\nuser_named: true\n")
		agenttest.Equal(t, yaml, r.Session(first).Title, want)
	}
}

func TestOtherCopilots(t *testing.T) {
	m := agenttest.New(t, time.Now())
	m.Start(10, 1, "/work", "copilot", "svc", "deploy")
	m.Start(11, 1, "/work", "node", "/lib/node_modules/@github/copilot-language-server/dist/language-server.js", "--stdio")
	m.Start(12, 1, "/work", "copilot", "-p", "help")
	agenttest.Equal(t, "sessions", agenttest.Standings(m.List()), map[string]string{"copilot:pid-12": "unknown"})
}

func TestFolderTrustIsAWait(t *testing.T) {
	r := load(t, "idle-start")
	screen, err := os.ReadFile("testdata/trust.txt")
	if err != nil {
		t.Fatal(err)
	}
	r.Terminal.Show(r.Agent(), r.Title, string(screen))
	agenttest.Equal(t, "state", agenttest.Standing(r.Session(first)), "waiting/dialog")
}

func TestALockOutlastsARewriteOfTheRegistry(t *testing.T) {
	const registry = ".copilot/open-sessions-state.json"
	r := agenttest.Load(t, "testdata/turn-finished")
	r.Agent().Files = nil
	r.Write(registry, "")
	agenttest.Equal(t, "while it is empty", r.Session(r.Truth.SessionID).Link, board.Exact)
	r.Remove(registry)
	agenttest.Equal(t, "while it is gone", r.Session(r.Truth.SessionID).Link, board.Exact)
}

func TestAnAbortBetweenTwoRequestsStillEndsTheTurn(t *testing.T) {
	r := load(t, "working")
	after := func(kinds ...string) string {
		for _, kind := range kinds {
			r.Append(folder+"events.jsonl", `{"type":"`+kind+`","data":{},"timestamp":"`+r.Now.Format(time.RFC3339Nano)+`"}`+"\n")
		}
		return agenttest.Standing(r.Session(first))
	}
	const start, end = "assistant.turn_start", "assistant.turn_end"
	agenttest.Equal(t, "the empty request", after("abort", end, start, end), "idle/interrupted")
	agenttest.Equal(t, "the next prompt", after("user.message", start, end), "working/model")
}
