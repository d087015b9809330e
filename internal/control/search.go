package control

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/search"
	"github.com/flocktop/flocktop/internal/story"
)

// Search finds the sessions, of any age, whose title, prompts or replies hold a text.
func (l *Local) Search(ctx context.Context, query board.SearchQuery) (board.Found, error) {
	m, err := l.Open()
	if err != nil {
		return board.Found{}, err
	}
	defer m.Close()
	live, filed, err := m.Archive(ctx, query.Since, func(agent string) bool { return len(query.Agents) == 0 || slices.Contains(query.Agents, agent) })
	if err != nil {
		return board.Found{}, err
	}
	found, err := search.Run(ctx, search.History{
		Filed: filed,
		Open: func(ctx context.Context, ref board.StoryRef) (story.Source, error) {
			source, err := OpenStory(ctx, ref)
			if errors.Is(err, ErrNoStory) {
				err = errors.ErrUnsupported
			}
			return source, err
		},
		Describe: func(ctx context.Context, ids map[string]bool) ([]board.Session, error) {
			b, err := m.Snapshot(ctx, monitor.Query{
				Haste: monitor.SessionsOnly, Ended: math.MaxInt64 / 2, Match: func(agent, id string) bool { return ids[agent+":"+id] },
			})
			if err != nil {
				return nil, err
			}
			return b.Sessions, nil
		},
	}, query)
	found.Problems = slices.Concat(live.Problems, found.Problems)
	for i := range found.Problems {
		found.Problems[i].Host = m.Host
	}
	return found, err
}
