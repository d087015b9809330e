package monitor

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/plan"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/text"
)

// toldLimits is a file that `flocktop statusline` keeps, as it was last read.
type toldLimits struct {
	stamp  files.Stamp
	limits []board.Limit
	err    error
}

// PlanLimits reads no session and no process. It knows the homes that this monitor, or an earlier one, has found.
func (m *Monitor) PlanLimits(ctx context.Context) []board.Limit {
	m.asked.Store(&Query{Limits: true})
	if m.members == nil {
		m.recall()
		m.members = make([][]agent.Member, len(m.Agents))
		defer func() { m.members = nil }() // it has made no board, so there is nothing for Close to save
	}
	return m.newPass(ctx, thorough).limits()
}

// limits returns the windows that are still running: those in agents' files, and those that status lines were told.
func (p *pass) limits() []board.Limit {
	if !p.query.Limits {
		return nil
	}
	limits := append([]board.Limit{}, p.readToldLimits()...)
	for i, a := range p.Agents {
		if subscriber, ok := a.(agent.Subscriber); ok {
			view := p.viewFor(i)
			for _, limit := range subscriber.Limits(view) {
				limit.Agent = a.Name()
				limits = append(limits, limit)
			}
			p.Notes = append(p.Notes, view.Problems...) // no session is the less certain for these
		}
	}
	limits = slices.DeleteFunc(limits, func(l board.Limit) bool { return !l.EndsBy().After(p.now) || l.UsedPercent < 0 })
	for i := range limits {
		l := &limits[i]
		l.Host, l.Agent, l.Home, l.Scope = p.Host, text.Name(l.Agent), text.Name(l.Home), text.Line(l.Scope, agent.MaxLine)
	}
	slices.SortFunc(limits, func(a, b board.Limit) int {
		return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Home, b.Home), cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Length, b.Length))
	})
	return limits
}

func (p *pass) readToldLimits() (limits []board.Limit) {
	if p.StateDir == "" {
		return nil
	}
	folder, earlier := plan.Folder(p.StateDir), p.told
	names, _ := p.files.List(folder) // doctor reports a state folder that cannot be read
	p.told = make(map[string]toldLimits, len(names))
	for _, name := range names {
		path := filepath.Join(folder, name)
		stamp, err := p.files.Stat(path)
		if err != nil || filepath.Ext(name) != ".json" {
			continue
		}
		told := earlier[name]
		if told.stamp != stamp {
			kept, err := store.Record[plan.Limits](path).Read()
			told = toldLimits{stamp, kept.List(), err}
		}
		if told.err != nil {
			p.Notes = append(p.Notes, board.Problem{Source: "limits", Message: told.err.Error()})
		}
		p.told[name], limits = told, append(limits, told.limits...)
	}
	return limits
}
