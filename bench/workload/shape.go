//go:build linux

package workload

import (
	"fmt"
	"time"

	"github.com/flocktop/flocktop/bench/transcript"
)

// Shape is the size of a workload.
type Shape struct {
	LiveSessions int // at least the dozen of cast
	Processes    int // in all
	PastSessions int
	PastBytes    int
	LiveBytes    int // half of it is in one transcript
}

// Usual is the machine of someone who runs a dozen agents every day.
func Usual() Shape {
	return Shape{LiveSessions: 12, Processes: 500, PastSessions: 1000, PastBytes: 360e6, LiveBytes: 100e6}
}

// Large has ten times as many of everything. Its transcripts are shorter, so that they fit in memory.
func Large() Shape {
	return Shape{LiveSessions: 120, Processes: 5000, PastSessions: 10_000, PastBytes: 720e6, LiveBytes: 200e6}
}

// activity is what a live session is doing.
type activity int

const (
	done        activity = iota
	background           // done, but a dev server that it started still runs
	thinking             // the model is replying
	runningTool          // a command that will return soon
	stuckInTool          // a command that never returns
	needsApproval
	asksQuestion
)

func (a activity) state() string {
	switch a {
	case done, background:
		return "idle"
	case needsApproval, asksQuestion:
		return "waiting"
	default:
		return "working"
	}
}

// role is one live session's part in the workload.
type role struct {
	title    string // no title contains another, so each identifies a row on the screen
	agent    transcript.Agent
	project  string
	activity activity
	quietFor time.Duration
	tuiPort  int  // where the terminal client listens, if Codex's shared daemon runs the session
	resumed  bool // its id is in its arguments
	repeat   int  // of the cast, in a workload that has several
	largest  bool // it has half of all live bytes, and subagents
}

func (r role) underDaemon() bool { return r.tuiPort != 0 }

// The titles of the sessions that the probes make wait.
const (
	fileProbeTitle   = "Tune the cache"
	titleProbeTitle  = "Port the parser"
	socketProbeTitle = "Rotate the keys"
)

// cast has 3 sessions that wait, 5 that work and 4 that are idle. Three share a folder, and two another.
func cast() []role {
	const claude, codex = transcript.Claude, transcript.Codex
	return []role{
		{title: "Ship the hotfix", agent: claude, project: "storefront", activity: needsApproval, quietFor: time.Minute},
		{title: "Rework checkout", agent: claude, project: "storefront", activity: runningTool, largest: true},
		{title: "Tidy the imports", agent: claude, project: "storefront", activity: done, quietFor: 30 * time.Second},
		{title: "Restyle the menu", agent: claude, project: "site.v2", activity: background, quietFor: 5 * time.Minute},
		{title: "Plan the schema", agent: claude, project: "ledger_db", activity: asksQuestion, quietFor: 15 * time.Minute},
		{title: "Run the soak test", agent: claude, project: "loadgen", activity: stuckInTool, quietFor: 7 * time.Minute, resumed: true},
		{title: fileProbeTitle, agent: claude, project: "gateway", activity: thinking},
		{title: "索引を作り直す", agent: claude, project: "検索", activity: done, quietFor: 9 * time.Hour},
		{title: "Upgrade the SDK", agent: codex, project: "android", activity: runningTool},
		{title: "Drop dead flags", agent: codex, project: "android", activity: done, quietFor: 20 * time.Minute},
		{title: "Resize the pool", agent: codex, project: "terraform", activity: needsApproval, quietFor: time.Minute, tuiPort: 40001},
		{title: titleProbeTitle, agent: codex, project: "compiler", activity: thinking, tuiPort: 40002},
	}
}

// castOf repeats the cast, under other titles and in other folders, until there are so many.
func castOf(count int) []role {
	roles := cast()
	for i, dozen := len(roles), len(roles); i < count; i++ {
		r := roles[i%dozen]
		r.repeat, r.largest = i/dozen, false
		r.title, r.project = fmt.Sprintf("Close ticket %04d", i), fmt.Sprint(r.project, "-", r.repeat)
		if r.underDaemon() {
			r.tuiPort += 10 * r.repeat
		}
		roles = append(roles, r)
	}
	return roles
}

// shares splits a budget of bytes into log-normal parts.
func shares(dice *transcript.Dice, count, budget int, spread float64) []int {
	const heaviest = 150 // times the median, so that no one part takes most of the budget
	weights, total := make([]float64, count), 0.0
	for i := range weights {
		weights[i] = min(dice.LogNormal(spread), heaviest)
		total += weights[i]
	}
	parts := make([]int, count)
	for i, weight := range weights {
		parts[i] = int(weight / total * float64(budget))
	}
	return parts
}
