package pi_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/board"
)

func TestRecordings(t *testing.T) {
	for name, want := range map[string]agenttest.Want{
		"idle-start":        {Standing: "idle", Link: board.Unlinked},
		"working":           {Standing: "working/model", Link: board.Inferred},
		"tool-running":      {Standing: "working/tool", Link: board.Exact},
		"tool-running-0.73": {Standing: "working/tool", Link: board.Inferred},
		"turn-finished":     {Standing: "idle/done", Link: board.Inferred},
	} {
		t.Run(name, func(t *testing.T) {
			r := agenttest.Load(t, "testdata/"+name)
			s := r.Verify(want)
			sum := agenttest.Sum(r.Truth.Served...)
			if agenttest.Equal(t, "tokens", agenttest.Counts(s.Usage), sum); s.Usage != nil {
				agenttest.Equal(t, "cost", *s.Usage.CostUSD, (float64(sum.Input)+0.1*float64(sum.CacheRead)+10*float64(sum.Output))/1e6)
			}
		})
	}
}

func TestAKilledRunLeavesItsSessionsAndCommands(t *testing.T) {
	r := agenttest.Load(t, "testdata/killed")
	r.Start(1, 0, "/", "init")
	r.Verify(agenttest.Want{Standing: "ended/crashed", Link: board.Unlinked})
	b := r.List()
	agenttest.Equal(t, "output", b.Sessions[0].Usage.Output+b.Sessions[1].Usage.Output, agenttest.Sum(r.Truth.Served...).Output)
	agenttest.Equal(t, "leftovers", len(b.Leftovers), len(r.Truth.Leftovers))
}

func TestOtherProgramsAreNamedPiToo(t *testing.T) {
	m := agenttest.New(t, time.Now())
	m.Write("build/package.json", `{"name": "@earendil-works/pi-coding-agent"}`)
	m.Start(10, 1, "/", "pi", "1000").Exe = "/usr/bin/pi"
	m.Start(11, 1, "/", "python3", "pi").Exe = "/usr/bin/python3"
	m.Start(12, 1, "/", "node", "digits/pi.js").Exe = "/usr/bin/node"
	m.Start(13, 1, "/", "pi").Exe = "/usr/bin/python3"
	m.Start(20, 1, "/a", "pi").Exe = "/usr/bin/node"
	m.Start(21, 1, "/b", "pi").Exe = m.Path("build/pi")
	m.Start(22, 1, "/c", "node", "/lib/node_modules/@mariozechner/pi-coding-agent/dist/cli.js").Exe = "/usr/bin/node"
	agenttest.Equal(t, "rows", agenttest.Standings(m.List()), map[string]string{"pi:pid-20": "idle", "pi:pid-21": "idle", "pi:pid-22": "idle"})
}

// transcriptOf returns the name of a recording's one transcript.
func transcriptOf(t *testing.T, r *agenttest.Recording) string {
	t.Helper()
	name, err := filepath.Rel(r.Home, r.Session(r.Truth.SessionID).Transcript)
	if err != nil {
		t.Fatal(err)
	}
	return name
}

func TestWithoutAScreenOnlyACommandTellsTwoSessionsApart(t *testing.T) {
	for name, want := range map[string]board.Link{"tool-running": board.Exact, "tool-running-0.73": board.Ambiguous} {
		r := agenttest.Load(t, "testdata/"+name)
		r.Terminal.Shown = nil
		own := transcriptOf(t, r)
		other := strings.NewReplacer(r.Truth.SessionID, "another")
		r.Write(other.Replace(own), other.Replace(r.Read(own)))
		agenttest.Equal(t, name, r.List().Sessions[0].Link, want)
	}
}

func TestAForkIsNotBilledForWhatItCopied(t *testing.T) {
	r := agenttest.Load(t, "testdata/tool-running")
	name := transcriptOf(t, r)
	r.Write(name, strings.Replace(r.Read(name), `"2026-12-25T05:41:58.178Z"`, `"2026-12-25T05:42:16.000Z","parentSession":"/old.jsonl"`, 1))
	agenttest.Equal(t, "tokens", agenttest.Counts(r.Session(r.Truth.SessionID).Usage), agenttest.Sum(r.Truth.Served[2]))
}

func TestAnotherFormatIsNamedAndKeepsItsRow(t *testing.T) {
	for words, edit := range map[string][2]string{"has format 4": {`"version":3`, `"version":4`}, "does not begin as a session": {`"type":"session"`, `"type":"start"`}} {
		r := agenttest.Load(t, "testdata/working")
		name := transcriptOf(t, r)
		r.Write(name, strings.Replace(r.Read(name), edit[0], edit[1], 1))
		r.Remove("cache")
		b := r.List()
		agenttest.Equal(t, "working", b.Counts().Working, 1)
		agenttest.Mentions(t, b.Notes, words)
	}
}

func TestAPiThatItRanIsNotTakenForItsSession(t *testing.T) {
	r := agenttest.Load(t, "testdata/tool-running")
	own := transcriptOf(t, r)
	inner := strings.NewReplacer(r.Truth.SessionID, "inner")
	r.Write(inner.Replace(own), inner.Replace(r.Read(own))) // whose words are on the screen too
	r.Date(inner.Replace(own), r.Now.Add(-2*time.Second))
	r.Date(own, r.Now.Add(-time.Second))
	agenttest.Equal(t, "while the command runs", r.Session(r.Truth.SessionID).Link, board.Exact)
	r.System.End(242)
	agenttest.Equal(t, "after it", r.Session(r.Truth.SessionID).Link, board.Inferred)
}
