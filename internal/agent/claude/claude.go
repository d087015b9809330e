// Package claude reads Claude Code's sessions.
//
// A session file, <home>/sessions/<pid>.json, ties a process to its session and
// gives its state. The transcript tells what a dialog asks, how a turn ended,
// and the tokens. Where there is no session file, the link is inferred.
package claude

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lean"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/text"
)

const (
	homeVariable     = "CLAUDE_CONFIG_DIR"
	windowVariable   = "CLAUDE_CODE_AUTO_COMPACT_WINDOW"
	taskListVariable = "CLAUDE_CODE_TASK_LIST_ID"
)

var homes = agent.Homes{Variable: homeVariable, Default: ".claude"}

// Claude is the reader for Claude Code.
type Claude struct {
	memory   memory
	past     library // of ended sessions, which is not cached
	settings agent.Documents[settings]

	// What the last Observe found, for Ended.
	homes   []string
	claimed map[string]bool // the ids of sessions that may be alive
	stale   map[string]*sessionFile

	// hadID outlives a session file, which goes a moment before its process.
	hadID map[proc.ID]string
}

// memory is what the cache holds.
type memory struct {
	Homes    []string
	Sessions agent.Documents[sessionFile]
	Live     library
}

// New returns a reader that knows nothing yet.
func New() *Claude { return new(Claude) }

// Name implements agent.Agent.
func (*Claude) Name() string { return "claude" }

// Markers implements agent.Agent.
func (*Claude) Markers() []string {
	return []string{
		homeVariable, windowVariable, taskListVariable, pidVariable, socketVariable, sessionVariable,
		endpointVariable, bedrockVariable, vertexVariable, "HOME",
	}
}

// Memory implements agent.Rememberer.
func (c *Claude) Memory() any { return &c.memory }

// run is a process, and the session that it has open.
type run struct {
	process *proc.Process
	viewer  *proc.Process // the one whose terminal shows it
	home    string
	id      string
	file    *sessionFile // nil without one
	doubt   string       // what is wrong with the session file now
	fileAt  time.Time
	dialog  []agent.Signal // a start-up dialog that is on its screen
	asking  *agent.Call    // what its open dialog is about

	link      board.Link
	linkedBy  string
	linkedWhy string
}

func (r *run) linked(link board.Link, source, saw string) {
	r.link, r.linkedBy, r.linkedWhy = link, source, saw
}

func (r *run) cwd() string {
	if r.file != nil && r.file.Cwd != "" {
		return r.file.Cwd
	}
	return r.process.Cwd()
}

// Observe implements agent.Agent.
func (c *Claude) Observe(pass *agent.Pass) []agent.Observation {
	c.homes = homes.All(pass, &c.memory.Homes)
	c.claimed, c.stale = map[string]bool{}, map[string]*sessionFile{}
	var runs []*run
	for _, home := range c.homes {
		pass.Files.Watch(filepath.Join(home, "sessions"))
		registered := c.registered(pass, home)
		pass.Looked(home, true, text.Count(len(registered), "live session file"))
		runs = append(runs, registered...)
	}
	runs = c.infer(pass, runs)

	hadID := map[proc.ID]string{}
	observations := make([]agent.Observation, 0, len(runs))
	for _, r := range runs {
		if r.file != nil || c.hadID[r.process.ID] == r.id {
			hadID[r.process.ID] = r.id
		}
		observations = append(observations, c.observe(pass, r))
		lean.GiveWay()
	}
	c.hadID = hadID
	c.memory.Sessions.Sweep()
	c.memory.Live.sweep()
	c.settings.Sweep()
	return observations
}

func (c *Claude) observe(pass *agent.Pass, r *run) agent.Observation {
	o := agent.Observation{Process: r.process}
	o.ID, o.Cwd, o.StartedAt = r.id, r.cwd(), r.process.StartedAt
	if r.file != nil {
		o.StartedAt = r.began()
	}
	o.Linked(r.link, r.linkedBy, r.linkedWhy)
	if r.file != nil && r.file.background() {
		o.Process, o.Hosted, o.Roots = attachedTo(pass, r.file), true, []*proc.Process{r.process}
	}

	r.viewer = cmp.Or(o.Process, r.process)

	// While it is busy, its session file will tell of any change of state before a transcript does.
	busy := r.file != nil && r.file.Status == "busy" && r.doubt == ""
	var s *session
	if r.id != "" {
		s = c.memory.Live.find(pass, r.home, o.Cwd, r.id, !busy)
	}
	if s != nil {
		s.endSubagents(r.began(), r.file != nil && r.file.atRest())
	}
	o.Signals, o.Setup = signals(pass, r, s), c.setup(pass, r, s)
	o.Handle = r.handle(pass, s)
	o.Handle.AnswerByHook = answerByHook(pass, r, o.Signals)
	if s != nil {
		if busy {
			s.canWait(pass)
		}
		s.fill(&o.Session)
		o.Resume = resume(pass, r.home, cmp.Or(s.main.Cwd, o.Cwd), r.id)
		o.Context = contextOf(s.main, c.compactWindow(pass, r, s.main.Model))
		o.Todo = cmp.Or(c.memory.Live.tasks(pass, r.home, cmp.Or(r.process.Marker(taskListVariable), r.id)), o.Todo)
		o.Finished = s.main.FinishedAfter(r.began())
	} else if r.id != "" {
		o.Subagents = []board.Subagent{}
	}
	if r.file != nil {
		o.Title, o.Version = cmp.Or(r.file.title(), o.Title), cmp.Or(r.file.Version, o.Version)
	}
	return o
}

// began is when this process opened this session.
func (r *run) began() time.Time {
	if r.file != nil && r.file.StartedAt > 0 {
		return millis(max(r.file.StartedAt, r.file.SessionSince))
	}
	return r.process.StartedAt.Add(-startSlack)
}
