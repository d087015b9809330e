package monitor

import (
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

// history is the ended sessions, which are looked for less often than the live ones.
type history struct {
	query    *Query
	live     []string // the ids that were alive then
	at       time.Time
	sessions []board.Session
	report   agent.Report
}

// ended returns the sessions that are over and that the query wants, from all that tell of them.
func (p *pass) ended(live []board.Session) []board.Session {
	query := p.withNews(live)
	ended := slices.Clone(p.endedByAgents(query, live))
	ended = append(ended, p.endedByHooks(query, live, ended)...)
	return p.markNews(p.withEndedRuns(query, live, ended))
}

func (p *pass) endedByAgents(query *Query, live []board.Session) []board.Session {
	h := &p.history
	if query.Ended <= 0 {
		*h = history{}
		return nil
	}
	ids := make([]string, len(live))
	for i := range live {
		ids[i] = live[i].ID
	}
	slices.Sort(ids)
	if p.depth == thorough || h.query != query || !slices.Equal(ids, h.live) || p.depth == poll && p.now.Sub(h.at) < settleTime {
		if !slices.Equal(ids, h.live) {
			h.at = p.now // its last records may come after it has left the board
		}
		*h = history{query: query, live: ids, at: h.at}
		for i, a := range p.Agents {
			p.askHistory(i, a, query)
		}
	}
	if p.query.Ended > 0 { // nobody asked for the look that finds news, and an agent's problem would hold back its alerts
		p.absorb(h.report)
	}
	return h.sessions
}

func (p *pass) askHistory(i int, a agent.Agent, query *Query) {
	historian, ok := a.(agent.Historian)
	if !ok {
		return
	}
	selection := agent.History{Since: p.now.Add(-query.Ended)}
	if query.Match != nil {
		selection.Match = func(id string) bool { return query.Match(a.Name(), id) || p.matchesByRun(query, a.Name(), id) }
	}
	view, h := p.viewFor(i), &p.history
	listed := map[string]bool{}
	for _, o := range historian.Ended(view, selection) {
		if o.ID, o.Agent = a.Name()+":"+o.ID, a.Name(); !listed[o.ID] {
			listed[o.ID], o.Ports, o.Processes = true, []int{}, []board.Process{}
			s := p.session(&row{Observation: o, agent: a})
			p.excuseStop(&s)
			h.sessions = append(h.sessions, s)
		}
	}
	h.report.Problems = append(h.report.Problems, view.Problems...)
	h.report.Notes = append(h.report.Notes, view.Notes...)
}

// excuseStop takes it that a session exited if the user stopped it. Some agents then leave the traces of a crash.
func (p *pass) excuseStop(s *board.Session) {
	const savingTime = time.Minute
	if at, stopped := p.readMarks().Stopped[s.ID]; stopped && s.Reason == board.Crashed && s.Since.Sub(at) < savingTime {
		s.Reason = board.Exited
		s.Evidence = append(s.Evidence, board.Evidence{Topic: board.AboutState, Source: "flocktop", Saw: "it was asked to stop", At: at})
	}
}
