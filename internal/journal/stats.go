package journal

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/tail"
	"github.com/flocktop/flocktop/internal/text"
)

// span is a stretch, cut to the period that was asked for.
type span struct{ from, until time.Time }

// tally gathers the stretches of a period.
type tally struct {
	period   span
	observed []span
	waits    map[string]*talliedWait // by id
}

type talliedWait struct {
	project string
	spans   []span
	open    bool
}

// Stats sums up the waits from since until until. keptAt is now if a keeper
// runs, whose stretches then reach to that moment, and otherwise zero.
func (f Folder) Stats(ctx context.Context, since, until, keptAt time.Time) (board.WaitStats, error) {
	stats := board.WaitStats{Since: since, Until: until}
	t := tally{period: span{since, until}, waits: map[string]*talliedWait{}}
	// What a keeper moves from the one to the other meanwhile is then read twice, rather than not at all.
	c, err := f.current().Read()
	if err != nil {
		stats.Problems = append(stats.Problems, problem(err.Error()))
	}
	alive := !c.Left && !keptAt.IsZero() && keptAt.Sub(c.Until) <= beat+lateness
	if alive {
		c.Until = later(c.Until, keptAt)
	}
	for _, s := range c.stretches() {
		t.add(s, alive && !until.Before(keptAt))
	}
	entries, err := os.ReadDir(string(f))
	if err != nil && !files.Missing(err) {
		return stats, err
	}
	for _, entry := range entries {
		if ctx.Err() != nil {
			return stats, ctx.Err()
		}
		if name := entry.Name(); filepath.Ext(name) == ".jsonl" && name >= monthOf(since) {
			stats.Problems = append(stats.Problems, t.read(filepath.Join(string(f), name))...)
		}
	}
	t.sum(&stats)
	return stats, nil
}

func problem(message string) board.Problem {
	return board.Problem{Source: "journal", Message: text.Name(message)}
}

func (t *tally) read(path string) (problems []board.Problem) {
	var damaged, newer int
	err := new(tail.Position).Read(path, func(line []byte) {
		var s stretch
		switch err := json.Unmarshal(line, &s); {
		case s.Format > format:
			newer++
		case err != nil || s.From.IsZero() || s.Until.Before(s.From):
			damaged++
		default:
			t.add(s, false)
		}
	})
	if err != nil {
		problems = append(problems, problem(err.Error()))
	}
	if damaged > 0 {
		problems = append(problems, problem(fmt.Sprintf("%s: skipped %s", path, text.Count(damaged, "damaged line"))))
	}
	if newer > 0 {
		problems = append(problems, problem(fmt.Sprintf("%s: skipped %s from a later flocktop: upgrade this one", path, text.Count(newer, "line"))))
	}
	return problems
}

func (t *tally) add(s stretch, open bool) {
	cut := span{later(s.From, t.period.from), earlier(s.Until, t.period.until)}
	switch {
	case !cut.from.Before(cut.until):
	case s.Wait.ID == "":
		t.observed = append(t.observed, cut)
	default:
		w := cmp.Or(t.waits[s.Wait.ID], new(talliedWait))
		w.project, w.spans, w.open = cmp.Or(w.project, s.Wait.Project), append(w.spans, cut), w.open || open
		t.waits[s.Wait.ID] = w
	}
}

// covered is the time that some spans cover, however they overlap.
func covered(spans []span) (length time.Duration) {
	slices.SortFunc(spans, func(a, b span) int { return a.from.Compare(b.from) })
	var reached time.Time
	for _, s := range spans {
		if s.until.After(reached) {
			length, reached = length+s.until.Sub(later(s.from, reached)), s.until
		}
	}
	return length
}

func (t *tally) sum(stats *board.WaitStats) {
	projects := map[string]board.Waits{}
	for _, w := range t.waits {
		length, sum := covered(w.spans), projects[w.project]
		sum.Project = text.Name(w.project)
		sum.Add(length, w.open)
		stats.Total.Add(length, w.open)
		projects[w.project] = sum
	}
	stats.Observed = covered(t.observed)
	stats.Projects = slices.SortedFunc(maps.Values(projects), func(a, b board.Waits) int {
		return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.Project, b.Project))
	})
}
