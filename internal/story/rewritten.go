package story

import (
	"context"
	"slices"

	"github.com/flocktop/flocktop/internal/tail"
)

// Draft is one writing of a record that may be written again.
type Draft struct {
	ID string
	// Revises means that it replaces the earlier drafts. Otherwise it only repeats them.
	Revises bool
	// Told is set if the record shares its line, and so cannot be parsed later.
	Told *Record
}

// rewritten is the Source for a JSONL file whose later lines replace earlier ones. A position is a record's number.
type rewritten struct {
	*Lines
	extent Extent
	places []placed
}

// placed is the draft that stands, and its line.
type placed struct {
	Draft
	from, to int64
}

// OpenRewritten has drafts glance at every line, and parses only the records that are asked for.
// A record stays where it was first written.
func OpenRewritten(ctx context.Context, path string, drafts func(line []byte) []Draft, parse Parser) (Source, error) {
	lines, err := OpenLines(path, parse, nil)
	if err != nil {
		return nil, err
	}
	r := &rewritten{Lines: lines}
	if err := r.index(ctx, drafts); err != nil {
		_ = lines.Close()
		return nil, err
	}
	return r, nil
}

func (r *rewritten) index(ctx context.Context, drafts func([]byte) []Draft) error {
	stored, err := r.Lines.Extent(ctx)
	if err != nil {
		return err
	}
	var found []placed
	to := stored.End
	err = tail.Backward(r.bytes(ctx), 0, to, func(at int64, line []byte) bool {
		if tail.Whole(line) {
			for _, draft := range slices.Backward(drafts(line)) {
				found = append(found, placed{draft, at, to})
			}
		}
		to = at
		return true
	})
	numbers := make(map[string]int, len(found))
	for _, p := range slices.Backward(found) {
		if number, known := numbers[p.ID]; !known || p.ID == "" {
			numbers[p.ID], r.places = len(r.places), append(r.places, p)
		} else if p.Revises {
			r.places[number] = p
		}
	}
	r.extent = Extent{End: int64(len(r.places)), Revision: uint64(stored.End)}
	return r.failure(err)
}

func (r *rewritten) Extent(context.Context) (Extent, error) { return r.extent, nil }

func (r *rewritten) Backward(ctx context.Context, from, to int64, rec *Record, yield func(int64) bool) error {
	return filler(r.fill).backward(ctx, from, to, rec, yield)
}

func (r *rewritten) Forward(ctx context.Context, _ func([]byte) bool, rec *Record, yield func() bool) error {
	return filler(r.fill).forward(ctx, len(r.places), rec, yield)
}

func (r *rewritten) fill(ctx context.Context, number int64, rec *Record) error {
	p := r.places[number]
	if p.Told != nil {
		p.Told.copyTo(rec)
		return ctx.Err()
	}
	return r.failure(tail.Backward(r.bytes(ctx), p.from, p.to, func(_ int64, line []byte) bool {
		if !r.read(line, rec) {
			rec.Reset()
		}
		return false
	}))
}
