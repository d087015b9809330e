package monitor

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

const (
	newsFor = 24 * time.Hour
	// afterLook keeps a row while the user reads it, which is what marks it as seen.
	afterLook = 10 * time.Minute
	// forAlert is how long a crash is kept in any case. With no board open, its alert is all that comes of it.
	forAlert = time.Minute
	// mostNews keeps a script's many runs from filling the board.
	mostNews = 10
)

// news is the endings that the user would otherwise miss, as no terminal shows them.
type news struct {
	busy  map[string]bool      // the sessions that were in a turn when their state was last known
	ended map[string]time.Time // when each left the board
	since time.Time            // what ended earlier is no news

	base, query *Query // what was asked, and that with these sessions added
}

// withNews notes what has ended since the last pass, and returns the query that finds it.
func (p *pass) withNews(live []board.Session) *Query {
	n := &p.news
	if !p.query.News {
		*n = news{}
		return p.query
	}
	before := maps.Clone(n.ended)
	n.noteEndings(p.now, live, p.managed.ended)
	p.forgetOldNews()
	if len(n.ended) == 0 || p.query.Ended > 0 {
		n.query = nil
		return p.query
	}
	if n.query == nil || n.base != p.query || !maps.Equal(before, n.ended) {
		n.base, n.query = p.query, &Query{Ended: newsFor, Match: func(agent, id string) bool { return !n.ended[agent+":"+id].IsZero() }}
	}
	return n.query
}

func (n *news) noteEndings(now time.Time, live []board.Session, runs []*keptRun) {
	if n.ended == nil {
		*n = news{ended: map[string]time.Time{}, since: now}
	}
	for _, k := range runs {
		if !k.over() || k.noted || !k.EndedAt.After(n.since) || k.Status == board.RunStopped {
			continue
		}
		// Its agent keeps a live row until the next scan, and that takes the note away again.
		n.ended[k.Agent+":"+k.sessionID()] = k.EndedAt
		k.noted = now.Sub(k.EndedAt) > settled
	}
	for id := range n.busy {
		n.ended[id] = now
	}
	wasBusy := n.busy
	n.busy = map[string]bool{}
	for i := range live {
		s := &live[i]
		delete(n.ended, s.ID)
		if s.State == board.Working || s.State == board.Waiting && s.Reason != board.Error || s.State == board.Unknown && wasBusy[s.ID] {
			n.busy[s.ID] = true
		}
	}
}

func (p *pass) forgetOldNews() {
	ended, seen := p.news.ended, p.readMarks().Seen
	keep := newsFor
	if p.query.Unwatched {
		keep = forAlert
	}
	maps.DeleteFunc(ended, func(id string, at time.Time) bool {
		return p.now.Sub(at) > keep || seen[id].After(at) && p.now.Sub(seen[id]) > afterLook
	})
}

// markNews marks the news as unseen. It leaves out the sessions that were only looked up in case they were news.
func (p *pass) markNews(ended []board.Session) []board.Session {
	n := &p.news
	if len(n.ended) == 0 {
		return ended
	}
	isNews, unalerted := map[string]bool{}, map[string]bool{}
	for i := range ended {
		s := &ended[i]
		if at, noted := n.ended[s.ID]; noted && (s.Reason == board.Crashed || s.Run != nil && s.Run.Status != board.RunStopped) {
			isNews[s.ID], s.Since, s.Unseen = true, at, !p.readMarks().Seen[s.ID].After(at)
			unalerted[s.ID] = s.Reason == board.Crashed && p.now.Sub(at) <= forAlert
		}
	}
	if len(isNews) > mostNews {
		latestFirst := func(a, b string) int { return cmp.Or(n.ended[b].Compare(n.ended[a]), cmp.Compare(a, b)) }
		for _, id := range slices.SortedFunc(maps.Keys(isNews), latestFirst)[mostNews:] {
			isNews[id] = unalerted[id]
		}
	}
	maps.DeleteFunc(n.ended, func(id string, at time.Time) bool { return !isNews[id] && p.now.Sub(at) > settled })
	return slices.DeleteFunc(ended, func(s board.Session) bool { return p.query.Ended <= 0 && !isNews[s.ID] })
}
