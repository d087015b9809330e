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

func (p *pass) ended(live []board.Session) []board.Session {
	query, h := p.query.Load(), &p.history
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
	p.absorb(h.report)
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
			h.sessions = append(h.sessions, p.session(&row{Observation: o, agent: a}))
		}
	}
	h.report.Problems = append(h.report.Problems, view.Problems...)
	h.report.Notes = append(h.report.Notes, view.Notes...)
}
