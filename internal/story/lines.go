package story

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/tail"
)

// Parser adds what one line tells to rec. It keeps neither, and knows no other
// line, as they may come in any order. If it fails, the line counts for nothing.
type Parser func(line []byte, rec *Record) error

// Lines is the Source for a JSONL file that is only appended to. A position is an offset.
type Lines struct {
	Parse Parser

	file     *os.File
	stamp    files.Stamp
	unpacked *unpacked // nil for a plain file
}

// OpenLines opens a JSONL file. unpack is nil unless the file is compressed.
func OpenLines(path string, parse Parser, unpack Unpacker) (*Lines, error) {
	file, stamp, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	l := &Lines{Parse: parse, file: file, stamp: stamp}
	if unpack != nil {
		l.unpacked = &unpacked{packed: file, unpack: unpack}
	}
	return l, nil
}

// Close implements Source.
func (l *Lines) Close() error {
	if l.unpacked != nil {
		l.unpacked.rewind()
	}
	return l.file.Close()
}

func (l *Lines) bytes(ctx context.Context) io.ReaderAt {
	if l.unpacked == nil {
		return readerAt(func(p []byte, at int64) (int, error) {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			return l.file.ReadAt(p, at)
		})
	}
	return readerAt(func(p []byte, at int64) (int, error) { return l.unpacked.readAt(ctx, p, at) })
}

type readerAt func(p []byte, at int64) (int, error)

func (r readerAt) ReadAt(p []byte, at int64) (int, error) { return r(p, at) }

// Extent implements Source. A last line that lacks its newline is left for later.
func (l *Lines) Extent(ctx context.Context) (extent Extent, err error) {
	size := l.stamp.Size
	if l.unpacked != nil {
		if size, err = l.unpacked.size(ctx); err != nil {
			return extent, l.failure(err)
		}
	}
	extent.Edition = l.stamp.ID
	extent.End, err = tail.End(l.bytes(ctx), size)
	return extent, l.failure(err)
}

// Backward implements Source.
func (l *Lines) Backward(ctx context.Context, from, to int64, rec *Record, yield func(int64) bool) error {
	return l.failure(tail.Backward(l.bytes(ctx), from, to, func(at int64, line []byte) bool {
		return !l.read(line, rec) || yield(at)
	}))
}

// Forward implements Source.
func (l *Lines) Forward(ctx context.Context, sift func([]byte) bool, rec *Record, yield func() bool) error {
	return l.Each(ctx, func(line []byte) bool { return sift != nil && !sift(line) || !l.read(line, rec) || yield() })
}

// Each passes the lines to yield from the first on, until it returns false. It is for a Parser that depends on a header.
func (l *Lines) Each(ctx context.Context, yield func(line []byte) bool) error {
	stored, more := l.bytes(ctx), true
	untilEnough := readerAt(func(p []byte, at int64) (int, error) {
		if !more {
			return 0, io.EOF
		}
		return stored.ReadAt(p, at)
	})
	_, err := tail.Lines(io.NewSectionReader(untilEnough, 0, math.MaxInt64), func(line []byte) { more = more && yield(line) })
	return l.failure(err)
}

// read reports whether a line tells anything.
func (l *Lines) read(line []byte, rec *Record) bool {
	rec.Reset()
	// A parser may stop early in a line, and so miss that its end is torn off.
	return tail.Whole(line) && l.Parse(line, rec) == nil &&
		(len(rec.Entries)+len(rec.Results) > 0 || rec.Capacity != nil)
}

func (l *Lines) failure(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF):
		err = tail.ErrReplaced
	}
	return fmt.Errorf("%s: %w", l.file.Name(), err)
}
