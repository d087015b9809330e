package story

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/flocktop/flocktop/internal/board"
)

// each passes the wanted entries to yield, last first and without their tools' output, until it returns false.
func each(ctx context.Context, source Source, wants func(*board.Entry) bool, yield func(*board.Entry) bool) error {
	extent, err := source.Extent(ctx)
	if err != nil {
		return err
	}
	w := walk{wants: wants, brief: true}
	return w.back(ctx, source, 0, extent.End, func(_ int64, entries []board.Entry) bool {
		for i := range entries {
			if !yield(&entries[i]) {
				return false
			}
		}
		return true
	})
}

// Files sums up the changes that a story's tools made, the latest file first. Relative paths begin at cwd.
func Files(ctx context.Context, source Source, cwd string) ([]board.FileChange, error) {
	sums, places := []board.FileChange{}, map[string]int{}
	add := func(e *board.Entry, change board.FileChange) {
		if cwd != "" && !filepath.IsAbs(change.Path) {
			change.Path = filepath.Join(cwd, change.Path)
		}
		i, known := places[change.Path]
		if !known {
			i, places[change.Path] = len(sums), len(sums)
			sums = append(sums, board.FileChange{Path: change.Path, At: e.At})
		}
		sum := &sums[i]
		sum.Added, sum.Removed, sum.Edits = sum.Added+change.Added, sum.Removed+change.Removed, sum.Edits+1
		switch { // the last change says whether it is there now, and the first whether it was before
		case sum.Change == board.FileDeleted:
		case known && change.Change == board.FileDeleted:
			sum.Change = board.FileModified
		default:
			sum.Change = cmp.Or(change.Change, board.FileModified)
		}
	}
	err := each(ctx, source, func(e *board.Entry) bool { return e.Call != nil }, func(e *board.Entry) bool {
		for _, step := range slices.Backward(e.Calls()) {
			for _, change := range step.Call.Files {
				if step.Call.Status == board.CallDone {
					add(&step, change)
				}
			}
		}
		return true
	})
	return sums, err
}

// Todo returns the last to-do list that a call set.
func Todo(ctx context.Context, source Source) (items []board.TodoItem, err error) {
	err = each(ctx, source, func(e *board.Entry) bool { return e.Call != nil && e.Call.Todo != nil }, func(e *board.Entry) bool {
		if e.Call.Status != board.CallFailed {
			items = e.Call.Todo
		}
		return items == nil
	})
	return items, err
}

// Capacity returns how many subagents may run at once, if that is said before the first reply.
func Capacity(ctx context.Context, source Source) (capacity *int, err error) {
	rec := &Record{Brief: true}
	err = source.Forward(ctx, nil, rec, func() bool {
		capacity = rec.Capacity
		return capacity == nil && !slices.ContainsFunc(rec.Entries, func(e board.Entry) bool {
			return e.Kind == board.EntryReply || e.Kind == board.EntryCall
		})
	})
	return capacity, err
}

// Said passes each prompt and reply to yield, first to last and safe to print,
// until it returns false. sift, if set, spares the decoding of the lines that it refuses.
func Said(ctx context.Context, source Source, sift func(stored []byte) bool, yield func(board.Entry) bool) error {
	rec := &Record{Brief: true}
	return source.Forward(ctx, sift, rec, func() bool {
		for _, e := range rec.Entries {
			if e.Kind != board.EntryPrompt && e.Kind != board.EntryReply {
				continue
			}
			if cleanText(&e); e.Text != "" && !yield(e) {
				return false
			}
		}
		return true
	})
}
