package monitor

import (
	"context"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

// Archive returns the board of the live sessions, and the record of every session, live or
// ended, that was written since a time. It reads no ended session if its agent can help that.
func (m *Monitor) Archive(ctx context.Context, since time.Time, wants func(agent string) bool) (*board.Board, []agent.Filed, error) {
	p, err := m.begin(ctx, Query{Haste: SessionsOnly})
	if err != nil {
		return nil, nil, err
	}
	var filed []agent.Filed
	b := p.board()
	for i := range b.Sessions {
		if s := &b.Sessions[i]; wants(s.Agent) {
			filed = append(filed, agent.Filed{StoryRef: s.StoryRef(), Written: b.At, Titles: []string{s.Name, s.Title}})
		}
	}
	for i, a := range p.Agents {
		if !wants(a.Name()) {
			continue
		}
		view := p.viewFor(i)
		for _, f := range archiveOf(a, view, agent.History{Since: since}) {
			f.Agent, f.Over = a.Name(), true
			filed = append(filed, f)
		}
		b.Problems = p.tidy(append(b.Problems, view.Problems...))
	}
	return b, filed, nil
}

func archiveOf(a agent.Agent, view *agent.Pass, query agent.History) (filed []agent.Filed) {
	switch a := a.(type) {
	case agent.Archivist:
		return a.Archive(view, query)
	case agent.Historian:
		for _, o := range a.Ended(view, query) {
			written := o.LastActive
			if written.IsZero() {
				written = view.Now
			}
			ref := board.StoryRef{Session: o.ID, Transcript: o.Transcript, Cwd: o.Cwd}
			filed = append(filed, agent.Filed{StoryRef: ref, Written: written, Titles: []string{o.Title}})
		}
	}
	return filed
}
