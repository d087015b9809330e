package story

import (
	"context"
	"errors"
	"io"
	"math"
)

// Unpacker decompresses a file.
type Unpacker func(packed io.Reader) (io.ReadCloser, error)

const (
	// window is the most of a compressed file that is held. A step back beyond it costs a pass from the start.
	window = 24 << 20
	// slide is how much is dropped from a full window.
	slide = window / 3
	step  = 256 << 10
)

// unpacked reads a compressed file at any offset, in bounded memory and without a copy on disk.
type unpacked struct {
	packed io.ReaderAt
	unpack Unpacker

	stream io.ReadCloser
	start  int64 // the offset of held
	held   []byte
}

func (u *unpacked) rewind() {
	if u.stream != nil {
		_ = u.stream.Close() // it was only read
	}
	u.stream, u.start, u.held = nil, 0, u.held[:0]
}

func (u *unpacked) end() int64 { return u.start + int64(len(u.held)) }

// reach unpacks up to an offset. It returns io.EOF if the file ends before.
func (u *unpacked) reach(ctx context.Context, offset int64) (err error) {
	if u.stream == nil {
		stream, err := u.unpack(io.NewSectionReader(u.packed, 0, math.MaxInt64))
		if err != nil {
			return err
		}
		u.stream = stream
	}
	for err = ctx.Err(); err == nil && u.end() < offset; {
		u.makeRoom()
		var n int
		n, err = u.stream.Read(u.held[len(u.held) : len(u.held)+step])
		if u.held = u.held[:len(u.held)+n]; err == nil {
			err = ctx.Err()
		}
	}
	return err
}

func (u *unpacked) makeRoom() {
	switch {
	case len(u.held)+step <= cap(u.held):
	case cap(u.held) == 0: // most files are small
		u.held = make([]byte, 0, 4*step)
	case cap(u.held) < window:
		u.held = append(make([]byte, 0, window), u.held...)
	default:
		u.start, u.held = u.start+slide, append(u.held[:0], u.held[slide:]...)
	}
}

func (u *unpacked) size(ctx context.Context) (int64, error) {
	if err := u.reach(ctx, math.MaxInt64); !errors.Is(err, io.EOF) {
		return 0, err
	}
	return u.end(), nil
}

func (u *unpacked) readAt(ctx context.Context, p []byte, at int64) (n int, err error) {
	if at < u.start {
		u.rewind()
	}
	if err = u.reach(ctx, at+int64(len(p))); at < u.end() {
		n = copy(p, u.held[at-u.start:])
	}
	return n, err
}
