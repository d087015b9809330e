// Package search finds the sessions in which a text was said.
//
// It keeps no index. Records are read newest first on all cores, and no further than the limit needs.
package search

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/story"
	"github.com/flocktop/flocktop/internal/text"
)

const (
	// maxReaders bounds memory, as each may hold a long line or an archive's window.
	maxReaders = 8
	// batch is how many sessions are described at once.
	batch = 100
)

// History is what there is to search.
type History struct {
	Filed []agent.Filed
	// Open returns errors.ErrUnsupported for a record that has no story.
	Open story.Opener
	// Describe returns the sessions with these ids. One that it leaves out, such as a subagent, is no hit.
	Describe func(ctx context.Context, ids map[string]bool) ([]board.Session, error)
}

type run struct {
	History
	phrase phrase
	since  time.Time
	wanted int // one more than the limit, to tell whether there are more

	mu       sync.Mutex
	hits     []hit // the latest first
	problems []board.Problem
}

type hit struct {
	board.Hit
	id        string
	described bool
}

// Run searches. The query's agents have been applied to the history.
func Run(ctx context.Context, history History, query board.SearchQuery) (found board.Found, err error) {
	r := &run{History: history, phrase: newPhrase(query.Text), since: query.Since, wanted: len(history.Filed)}
	if r.phrase.folded == "" {
		return found, errors.New("there is no text to search for")
	}
	if query.Limit > 0 && query.Limit < r.wanted {
		r.wanted = query.Limit + 1
	}
	r.Filed = slices.SortedStableFunc(slices.Values(r.Filed), func(a, b agent.Filed) int { return b.Written.Compare(a.Written) })
	for more := true; more; {
		var readers sync.WaitGroup
		for range min(runtime.NumCPU(), maxReaders) {
			readers.Go(func() { r.readOn(ctx) })
		}
		readers.Wait()
		if more, err = r.describe(ctx); err != nil || ctx.Err() != nil {
			return found, cmp.Or(ctx.Err(), err)
		}
	}
	for i := range r.hits {
		if found.More = i == query.Limit && i > 0; found.More {
			break
		}
		found.Hits = append(found.Hits, r.hits[i].Hit)
	}
	found.Problems = r.problems
	return found, nil
}

// next returns the newest unread record, unless that is too old to hold one of the wanted hits.
func (r *run) next() *agent.Filed {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.Filed) == 0 || len(r.hits) >= r.wanted && r.hits[r.wanted-1].At.After(r.Filed[0].Written) {
		return nil
	}
	f := &r.Filed[0]
	r.Filed = r.Filed[1:]
	return f
}

func (r *run) readOn(ctx context.Context) {
	for f := r.next(); f != nil && ctx.Err() == nil; f = r.next() {
		h, err := r.read(ctx, f)
		r.mu.Lock()
		if err != nil && !errors.Is(err, errors.ErrUnsupported) && !files.Missing(err) {
			r.problems = append(r.problems, board.Problem{Source: f.Agent, Message: text.Line(err.Error(), agent.MaxMessage)})
		}
		if h.In != "" {
			r.add(hit{Hit: h, id: f.Agent + ":" + f.Session})
		}
		r.mu.Unlock()
	}
}

func latestFirst(a, b hit) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.id, b.id)) }

func (r *run) add(h hit) {
	if !slices.ContainsFunc(r.hits, func(other hit) bool { return other.id == h.id }) { // two processes can hold one session
		at, _ := slices.BinarySearchFunc(r.hits, h, latestFirst)
		r.hits = slices.Insert(r.hits, at, h)
	}
}

// read returns a record's last mention. What was read before a failure counts.
func (r *run) read(ctx context.Context, f *agent.Filed) (h board.Hit, err error) {
	note := func(in board.Mention, at time.Time, said string) bool {
		snippet, found := r.phrase.find(said)
		if found {
			h.In, h.At, h.Before, h.Match, h.After = in, at, snippet[0], snippet[1], snippet[2]
		}
		return found
	}
	noteTitle := func(title string) {
		if title != "" && h.Count == 0 {
			note(board.InTitle, f.Written, text.Line(title, agent.MaxLine))
		}
	}
	for _, title := range f.Titles {
		noteTitle(title)
	}
	sift := func(stored []byte) bool {
		passes := r.phrase.sieve.passes(stored)
		if passes && f.TitleIn != nil {
			noteTitle(f.TitleIn(stored))
		}
		return passes
	}
	_, err = story.Read(ctx, r.Open, f.StoryRef, func(source story.Source) (struct{}, error) {
		return struct{}{}, story.Said(ctx, source, sift, func(e board.Entry) bool {
			if at := cmp.Or(e.At, f.Written); !at.Before(r.since) && note(board.Mention(e.Kind), at, e.Text) {
				h.Count++
			}
			return true
		})
	})
	return h, err
}

// describe gives some of the wanted hits their sessions. It reports whether there were any, as fewer or other hits may then lead.
func (r *run) describe(ctx context.Context) (bool, error) {
	ids := map[string]bool{}
	for _, h := range r.hits[:min(len(r.hits), r.wanted)] {
		if !h.described && len(ids) < batch {
			ids[h.id] = true
		}
	}
	if len(ids) == 0 {
		return false, nil
	}
	sessions, err := r.Describe(ctx, ids)
	for i := range r.hits {
		h := &r.hits[i]
		if at := slices.IndexFunc(sessions, func(s board.Session) bool { return s.ID == h.id }); at >= 0 {
			h.Session, h.described = sessions[at], true
			if active := h.Session.LastActive; h.In == board.InTitle && !active.IsZero() && active.Before(h.At) {
				h.At = active
			}
		}
	}
	r.hits = slices.DeleteFunc(r.hits, func(h hit) bool { return ids[h.id] && (!h.described || h.At.Before(r.since)) })
	slices.SortFunc(r.hits, latestFirst)
	return true, err
}
