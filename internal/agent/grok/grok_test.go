package grok_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/board"
)

const (
	first  = "01a2abc0-304f-79f0-9682-6efec6e9d114"
	folder = ".grok/sessions/%2Fhome%2Fuser%2Fproj/" + first + "/"
)

func load(t *testing.T, name string) *agenttest.Recording {
	t.Helper()
	return agenttest.Load(t, filepath.Join("testdata", name))
}

func TestRecordings(t *testing.T) {
	for name, want := range map[string]struct {
		standing, prompt string
		requests         int // those of the turns that have ended
	}{
		"idle-start":          {"idle", "", 0},
		"turn-finished":       {"idle/done", "", 1},
		"working":             {"working/model", "", 1},
		"permission":          {"waiting/permission", "Shell: date > made.txt; sleep 8", 2},
		"tool-running":        {"working/tool", "", 2},
		"question":            {"waiting/question", "Which colour?", 5},
		"subagent-permission": {"waiting/permission", "Shell: date > sub.txt; sleep 2", 9},
	} {
		t.Run(name, func(t *testing.T) {
			r := load(t, name)
			s := r.Verify(agenttest.Want{Standing: want.standing, Prompt: want.prompt, Link: board.Exact})
			agenttest.Equal(t, "tokens", agenttest.Counts(s.Usage), agenttest.Sum(r.Truth.Served[:want.requests]...))
			agenttest.Equal(t, "version", s.Version, r.Truth.Version)
		})
	}
}

func TestAKilledRun(t *testing.T) {
	r := load(t, "killed")
	r.Verify(agenttest.Want{Standing: "ended/crashed", Link: board.Unlinked})
	b := r.List()
	agenttest.Equal(t, "sessions, without the subagent's", len(b.Sessions), 2)
	s := agenttest.Find(t, b, first)
	agenttest.Equal(t, "tokens, with the subagent's once", agenttest.Counts(s.Usage), agenttest.Sum(r.Truth.Served[:12]...))
	agenttest.Equal(t, "the subagent's tokens", agenttest.Counts(s.Subagents[0].Usage), agenttest.Sum(r.Truth.Served[9:11]...))
	agenttest.Equal(t, "resume", s.Resume, &board.Command{Args: []string{"grok", "--resume", first}, Dir: r.Truth.Cwd})
	var commands []string
	for _, l := range b.Leftovers {
		commands = append(commands, l.Processes[0].Command)
	}
	agenttest.Equal(t, "leftovers", commands, []string{"sleep 601", "date > k.txt; sleep 702"})
}

func TestTheNameAgent(t *testing.T) {
	for _, c := range []struct {
		exe              string
		registered, open bool
		want             int
	}{
		{"/opt/tools/downloads/grok-1.0.41-linux-x86_64", false, false, 1},
		{"/usr/local/bin/agent", true, true, 1},
		{"/usr/local/bin/agent", true, false, 0}, // it only has the pid of a Grok that was killed
		{"/usr/local/bin/agent", false, false, 0},
	} {
		r := load(t, "turn-finished")
		r.System.End(r.Truth.Launchers[0])
		p := r.Agent()
		if p.Name, p.Args, p.Exe = "agent", []string{"agent"}, c.exe; !c.open {
			p.Files = nil
		}
		if !c.registered {
			r.Write(".grok/active_sessions.json", "[]")
		}
		if b := r.List(); len(b.Sessions)-b.Counts().Ended != c.want {
			t.Errorf("%+v gives %q", c, agenttest.Standings(b))
		}
	}
}

func TestAnEntryOlderThanItsProcessIsStale(t *testing.T) {
	r := load(t, "permission")
	r.Agent().StartedAt, r.Agent().Files = r.Now, nil
	agenttest.Equal(t, "sessions", agenttest.Standings(r.List()), map[string]string{"grok:pid-109": "unknown", "grok:" + first: "ended/crashed"})
}

func TestARequestThatIsAllowedAtOnceIsNoWait(t *testing.T) {
	r := load(t, "permission")
	r.Now = r.Session(first).Since.Add(time.Millisecond)
	agenttest.Equal(t, "state", agenttest.Standing(r.Session(first)), "working/tool")
}

func TestBadFilesCostOnlyTheirDetails(t *testing.T) {
	r := load(t, "permission")
	r.Write(folder+"events.jsonl", strings.ReplaceAll(r.Read(folder+"events.jsonl"), `"1.0"`, `"2.0"`))
	r.Write(folder+"usage.json", `{"turns":7}`)
	r.Write(".grok/active_sessions.json", `[{"pid`)
	b := r.List()
	s := agenttest.Find(t, b, first)
	agenttest.Equal(t, "state and last prompt", []string{agenttest.Standing(s), s.LastPrompt}, []string{"unknown", "BASH date > made.txt; sleep 8"})
	agenttest.Equal(t, "usage", s.Usage, nil)
	for _, words := range []string{`events.jsonl has schema version "2.0"`, "usage.json", "active_sessions.json"} {
		agenttest.Mentions(t, b.Problems, words)
	}
}

func TestCost(t *testing.T) {
	for models, want := range map[string]float64{
		`"grok-4.7":{"inputTokens":300000,"modelCalls":3}`:                          0.6, // no one request is long
		`"grok-4.7":{"inputTokens":300000,"modelCalls":1}`:                          1.2,
		`"grok-99":{"inputTokens":300000,"modelCalls":7,"costUsdTicks":2500000000}`: 0.25,
	} {
		r := load(t, "turn-finished")
		r.Write(folder+"usage.json", `{"turns":[{"endedAt":"2026-12-25T05:50:33Z","modelUsage":{`+models+`}}]}`)
		agenttest.Equal(t, models, r.Session(first).Usage, &board.Usage{Input: 300000, CostUSD: &want})
	}
}
