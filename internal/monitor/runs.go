package monitor

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/runs"
	"github.com/flocktop/flocktop/internal/text"
)

// managed is the headless runs. The live ones are found by their keepers, so no file is read while there are none.
type managed struct {
	live  []*keptRun // as of the last poll
	ended []*keptRun // if the query wants them
}

type keptRun struct {
	runs.Record
	dir    runs.Dir
	keeper *proc.Process // nil once it has ended
	stamp  files.Stamp
	err    error
	noted  bool // its end was among the news, for good
}

// sessionID is the agent's own id, or the run's while there is none.
func (k *keptRun) sessionID() string { return cmp.Or(k.Session, k.dir.ID()) }

func (k *keptRun) over() bool { return k.Status != "" && k.Status != board.RunRunning }

// findKeepers goes by our own name too, in case the program was renamed.
func (p *pass) findKeepers() {
	own := "flocktop"
	if self := p.procs.Get(os.Getpid()); self != nil {
		own = self.Name
	}
	known := p.managed.live
	p.managed.live = nil
	for _, process := range p.procs.All() {
		if process.Name != own && !strings.HasPrefix(process.Name, "flocktop") {
			continue
		}
		if at := slices.IndexFunc(known, func(k *keptRun) bool { return k.keeper == process }); at >= 0 {
			p.managed.live = append(p.managed.live, known[at])
		} else if dir, keeps := runs.KeptBy(process); keeps {
			p.managed.live = append(p.managed.live, &keptRun{dir: dir, keeper: process})
		}
	}
}

// readRuns comes before the agents are asked, as they go by what it finds.
func (p *pass) readRuns() {
	for _, k := range p.managed.live {
		p.files.Watch(string(k.dir))
		p.readRun(k)
	}
	known := p.managed.ended
	p.managed.ended = nil
	if p.query.Ended <= 0 && !p.query.News || p.StateDir == "" {
		return
	}
	names, err := p.files.List(runs.In(p.StateDir))
	if err != nil {
		p.problem("runs", err.Error())
	}
	for _, name := range names {
		dir, isRun := runs.Named(p.StateDir, name)
		if !isRun {
			continue
		}
		k := &keptRun{dir: dir}
		if at, found := slices.BinarySearchFunc(known, dir, func(k *keptRun, dir runs.Dir) int { return cmp.Compare(k.dir, dir) }); found {
			k = known[at]
		}
		if !k.over() { // after that, its record stays as it is
			p.readRun(k)
		}
		p.managed.ended = append(p.managed.ended, k)
	}
}

func (p *pass) readRun(k *keptRun) {
	stamp, _ := p.files.Stat(string(k.dir.Record()))
	if stamp != k.stamp || k.Status == board.RunRunning && p.procs.Get(k.KeeperPID) == nil {
		k.Record, k.err = k.dir.Settled(p.procs.Alive)
		k.stamp = stamp
	}
	if k.err != nil {
		p.problem("runs", text.Name(k.err.Error()))
	}
}

// runOf returns the run whose own agent a process is, or nil. An agent that this one starts is not.
func (p *pass) runOf(agentName string, process *proc.Process) *keptRun {
	if process == nil || len(p.managed.live) == 0 {
		return nil
	}
	for above := range process.Ancestors() {
		if p.roles[above] == agent.Session {
			break
		}
		if at := slices.IndexFunc(p.managed.live, func(k *keptRun) bool { return k.keeper == above && k.Agent == agentName }); at >= 0 {
			return p.managed.live[at]
		}
	}
	return nil
}

// mergeRuns gives each live run exactly one row: its agent's, if there is one.
func (p *pass) mergeRuns(rows []*row) []*row {
	for _, k := range p.managed.live {
		i := slices.IndexFunc(p.Agents, func(a agent.Agent) bool { return a.Name() == k.Agent })
		isOwn := func(r *row) bool { return p.runOf(r.agent.Name(), r.Process) == k }
		// Once it is over, its agent is still listed until the next scan, and must not seem to wait meanwhile.
		if i < 0 || k.Status != board.RunRunning && (!k.over() || !slices.ContainsFunc(rows, isOwn)) {
			continue
		}
		hasID := func(r *row) bool {
			return r.agent == p.Agents[i] && r.ID != "" && r.ID == k.Session && (r.Process == nil || isOwn(r))
		}
		own := &row{agent: p.Agents[i], Observation: agent.Observation{Roots: []*proc.Process{k.keeper}}}
		own.Link = board.Unlinked
		if at := slices.IndexFunc(rows, hasID); at >= 0 {
			own = rows[at]
		} else if at := slices.IndexFunc(rows, isOwn); at >= 0 && (rows[at].ID == "" || k.Session == "" && rows[at].Link == board.Exact) {
			own = rows[at]
		} else if at >= 0 { // its transcript was guessed
			own.Process, own.Roots = rows[at].Process, nil
		}
		rows = append(slices.DeleteFunc(rows, func(r *row) bool { return r == own || isOwn(r) || hasID(r) }), own)
		own.takeRun(k)
	}
	return rows
}

// takeRun keeps the row working for as long as the run is, as nobody can give it a prompt or an answer.
func (r *row) takeRun(k *keptRun) {
	verdict, _ := decide(&r.Observation)
	if verdict.State != board.Working {
		r.Signals = []agent.Signal{{Source: "run", Saw: k.dir.ID() + " is under way", Trust: agent.Reported, State: board.Working, Since: k.StartedAt}}
	}
	r.run, r.ID, r.Handle = k, cmp.Or(r.ID, k.sessionID()), agent.Handle{}
	k.describe(&r.Session)
}

// describe fills in what the agent's own records do not tell.
func (k *keptRun) describe(s *board.Session) {
	s.Run = &board.Run{ID: k.dir.ID(), Status: k.Status, AllowWrites: k.AllowWrites, ExitCode: k.ExitCode, Error: text.Line(k.Error, agent.MaxMessage)}
	s.Cwd, s.Model, s.StartedAt = cmp.Or(s.Cwd, k.Folder), cmp.Or(s.Model, k.Model), cmp.Or(s.StartedAt, k.StartedAt)
	s.Title, s.LastPrompt = cmp.Or(s.Title, k.Gist), cmp.Or(s.LastPrompt, k.Gist)
	s.Evidence = append(slices.Clip(s.Evidence), board.Evidence{Topic: board.AboutProcess, Source: "run", Saw: "flocktop keeps its output in " + text.Name(k.dir.Stream())})
}

// matchesByRun reports whether a query asks for a session by the id of its run.
func (p *pass) matchesByRun(query *Query, agentName, id string) bool {
	return slices.ContainsFunc(p.managed.ended, func(k *keptRun) bool {
		return k.Agent == agentName && k.Session == id && query.Match(agentName, k.dir.ID())
	})
}

// withEndedRuns tells of each run that is over in the row of its transcript, or else in one of its own.
func (p *pass) withEndedRuns(query *Query, live, ended []board.Session) []board.Session {
	if len(p.managed.live)+len(p.managed.ended) == 0 {
		return ended
	}
	isLive := func(id string) bool {
		return slices.ContainsFunc(live, func(s board.Session) bool { return s.ID == id })
	}
	// A run outlives its agent by a moment.
	ended = slices.DeleteFunc(ended, func(s board.Session) bool { return isLive(s.ID) })
	for _, k := range p.managed.ended {
		id := k.Agent + ":" + k.sessionID()
		if !k.over() || query.Ended <= 0 || p.now.Sub(k.EndedAt) > query.Ended || isLive(id) ||
			query.Match != nil && !query.Match(k.Agent, k.sessionID()) && !query.Match(k.Agent, k.dir.ID()) {
			continue
		}
		at := slices.IndexFunc(ended, func(s board.Session) bool { return s.ID == id })
		if at < 0 {
			at, ended = len(ended), append(ended, board.Session{
				ID: id, Agent: k.Agent, Host: p.Host, State: board.Ended, Link: board.Unlinked,
				Project: filepath.Base(k.Folder), Ports: []int{}, Processes: []board.Process{}, Subagents: []board.Subagent{},
			})
		}
		if s := &ended[at]; s.LastActive.Sub(k.EndedAt) < settled { // or it has been resumed since
			k.describe(s)
			k.conclude(s)
			p.clean(s)
		}
	}
	return ended
}

// conclude says how it ended, which its keeper knows better than its transcript.
func (k *keptRun) conclude(s *board.Session) {
	s.Since, s.Reason, s.LastTurn = k.EndedAt, board.Exited, board.Ending{Outcome: board.Completed, At: k.EndedAt}
	switch k.Status {
	case board.RunFailed:
		s.Reason, s.LastTurn.Outcome, s.LastAction = board.Error, board.Failed, k.Error
	case board.RunStopped:
		s.Reason, s.LastTurn.Outcome = board.Interrupted, board.Stopped
	}
	for i := range s.Evidence {
		s.Evidence[i].Decided = false
	}
	s.Evidence = slices.Insert(s.Evidence, 0, board.Evidence{Topic: board.AboutState, Source: "run", Saw: k.dir.ID() + " has " + string(k.Status), At: k.EndedAt, Decided: true})
}
