package story

import "context"

// filler sets rec to the record with a number. It is how a Source whose positions are 0, 1, 2 and so on is walked.
type filler func(ctx context.Context, number int64, rec *Record) error

func (fill filler) backward(ctx context.Context, from, to int64, rec *Record, yield func(int64) bool) error {
	for at := to - 1; at >= from; at-- {
		if err := fill(ctx, at, rec); err != nil || !yield(at) {
			return err
		}
	}
	return nil
}

func (fill filler) forward(ctx context.Context, count int, rec *Record, yield func() bool) error {
	for at := range int64(count) {
		if err := fill(ctx, at, rec); err != nil || !yield() {
			return err
		}
	}
	return nil
}

// Loaded is a Source whose records are all in memory.
type Loaded struct {
	Records  []Record
	Revision uint64 // of the store: its size or its time will do
}

// Extent implements Source.
func (l *Loaded) Extent(context.Context) (Extent, error) {
	return Extent{End: int64(len(l.Records)), Revision: l.Revision}, nil
}

// Backward implements Source.
func (l *Loaded) Backward(ctx context.Context, from, to int64, rec *Record, yield func(int64) bool) error {
	return filler(l.fill).backward(ctx, from, to, rec, yield)
}

// Forward implements Source.
func (l *Loaded) Forward(ctx context.Context, _ func([]byte) bool, rec *Record, yield func() bool) error {
	return filler(l.fill).forward(ctx, len(l.Records), rec, yield)
}

// Close implements Source.
func (*Loaded) Close() error { return nil }

func (l *Loaded) fill(ctx context.Context, number int64, rec *Record) error {
	l.Records[number].copyTo(rec)
	return ctx.Err()
}
