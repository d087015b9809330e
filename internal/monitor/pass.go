package monitor

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lean"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
	"github.com/flocktop/flocktop/internal/text"
)

// depth is how much of the machine a pass reads again.
type depth int

const (
	glance   depth = iota // only the files that raised an event
	poll                  // every file, and the processes that are new or a session's
	thorough              // every process and terminal too
)

// paneAge is how old a listing of panes may be when no reader needs better.
const paneAge = 10 * time.Second

// pass is one look at the machine.
type pass struct {
	*Monitor
	ctx     context.Context //nolint:containedctx // a pass lasts for one call
	query   *Query
	now     time.Time
	depth   depth
	patient bool            // it may wait to measure CPU use
	rows    []*row          // the live sessions, once the board is made
	unread  map[string]bool // the agents whose readers had a problem
	agent.Report
}

func (m *Monitor) newPass(ctx context.Context, d depth) *pass {
	return &pass{Monitor: m, ctx: ctx, query: m.asked.Load(), now: m.Now(), depth: d}
}

// census reads the processes, gives each agent its own, and returns those of sessions.
func (p *pass) census() (sessions []*proc.Process, err error) {
	p.recall()
	p.files.Forget()
	p.branches = map[string]string{}
	counts, partial := p.query.Haste == CountsOnly, false
	if counts {
		partial, err = p.scanForCounts()
	} else {
		err = p.procs.Scan(p.now, p.depth == thorough)
	}
	if err != nil {
		return nil, err
	}
	p.members, p.roles = p.sieve.Members(p.plain.sift(p.procs.All())), map[*proc.Process]agent.Role{}
	for _, member := range slices.Concat(p.members...) {
		member.Follow()
		if p.roles[member.Process] = member.Role; member.Role == agent.Session {
			sessions = append(sessions, member.Process)
		}
	}
	if counts && !partial {
		p.noteBystanders()
	}
	return sessions, nil
}

// scan reads the processes, and starts to ask their terminals.
func (p *pass) scan() error {
	sessions, err := p.census()
	if err != nil {
		return err
	}
	p.findKeepers()
	p.readHooks()
	sessions = append(sessions, p.hookedSenders()...)
	maxAge := paneAge
	if p.depth == thorough {
		maxAge = 0
	}
	p.terminals.Track(p.ctx, p.now, sessions, maxAge)
	return nil
}

// board asks every agent, and joins what they saw.
func (p *pass) board() *board.Board {
	p.Places = []board.Place{{Source: "processes", Found: true, Detail: text.Count(len(p.procs.All()), "process")}}
	p.readHooks()
	p.readRuns()
	var rows []*row
	p.unread = map[string]bool{}
	for i, a := range p.Agents {
		view := p.viewFor(i)
		for _, o := range a.Observe(view) {
			rows = append(rows, &row{Observation: o, agent: a})
		}
		lean.GiveWay()
		p.absorb(view.Report)
		p.unread[a.Name()] = len(view.Problems) > 0
	}
	rows = p.mergeRuns(slices.DeleteFunc(p.mergeHooks(rows), isErrand))
	p.name(rows)
	if p.query.Haste < CountsOnly {
		p.setUp(rows)
		p.attribute(rows)
		lean.GiveWay()
		p.measure(rows)
	}
	sessions := make([]board.Session, 0, len(rows))
	for _, r := range rows {
		sessions = append(sessions, p.session(r))
		lean.GiveWay()
	}
	p.checkHealth(rows, sessions)
	p.rows = rows
	sessions = append(sessions, p.ended(sessions)...)
	p.giveNames(rows, sessions)
	p.markHidden(sessions)
	slices.SortFunc(sessions, func(a, b board.Session) int { return board.Compare(&a, &b) })

	leftovers, limits := p.leftovers(), p.limits()

	places, problems := p.terminals.Report()
	p.absorb(agent.Report{Places: places, Problems: problems, Again: p.terminals.NextLook()})
	for _, source := range slices.Sorted(maps.Keys(p.trouble)) {
		p.problem(source, p.trouble[source])
	}
	for i := range p.Places {
		p.Places[i].Path = text.Name(p.Places[i].Path)
	}
	return &board.Board{
		At: p.now, Sessions: sessions, Leftovers: leftovers, Load: p.load(), Limits: limits,
		Problems: p.tidy(p.Problems), Notes: p.tidy(p.Notes), Places: p.Places,
	}
}

func (p *pass) viewFor(i int) *agent.Pass {
	name := p.Agents[i].Name()
	return &agent.Pass{
		Terminals: p, Agent: name, Now: p.now, Members: p.members[i], Procs: p.procs, Files: p.files,
		Polled: p.depth > glance, StatesOnly: p.query.Haste == CountsOnly, Wake: p.wake, UserHome: p.UserHome, Getenv: p.Getenv, Configured: p.Homes[name],
		Hooked: func(process *proc.Process) string { return p.hookedSession(name, process) },
		Held:   func(session string) []agent.HeldCall { return p.held(name, session) },
	}
}

func (p *pass) absorb(report agent.Report) {
	p.Problems = append(p.Problems, report.Problems...)
	p.Notes = append(p.Notes, report.Notes...)
	p.Places = append(p.Places, report.Places...)
	p.AgainAt(report.Again)
}

func (p *pass) problem(source, message string) {
	p.Problems = append(p.Problems, board.Problem{Source: source, Message: message})
}

// tidy makes problems safe to print, and drops repeats.
func (p *pass) tidy(problems []board.Problem) []board.Problem {
	var tidied []board.Problem
	seen := map[board.Problem]bool{}
	for _, problem := range problems {
		if !seen[problem] {
			seen[problem] = true
			tidied = append(tidied, board.Problem{Host: p.Host, Source: problem.Source, Message: text.Line(problem.Message, agent.MaxMessage)})
		}
	}
	return tidied
}

// Pane implements agent.Terminals.
func (p *pass) Pane(process *proc.Process) (terminal.Pane, bool) {
	if p.landlord(process) != nil {
		return terminal.Pane{}, false
	}
	return p.terminals.Pane(p.ctx, p.now, process, math.MaxInt64)
}

// FreshPane implements agent.Terminals.
func (p *pass) FreshPane(process *proc.Process, maxAge time.Duration) (terminal.Pane, bool) {
	if p.landlord(process) != nil {
		return terminal.Pane{}, false
	}
	return p.terminals.FreshPane(p.ctx, p.now, process, maxAge)
}

// Screen implements agent.Terminals.
func (p *pass) Screen(process *proc.Process, maxAge time.Duration) (string, bool) {
	pane, ok := p.Pane(process)
	if !ok {
		return "", false
	}
	screen, at := p.terminals.Screen(p.ctx, p.now, pane.Terminal, maxAge)
	return screen, !at.IsZero()
}
