package tail

import (
	"bytes"
	"io"
)

// End returns the offset just past the last newline in the first size bytes of r.
func End(r io.ReaderAt, size int64) (int64, error) {
	return lineStart(r, 0, size, make([]byte, min(size, 4<<10)))
}

// lineStart returns the offset past the last newline between from and to, or from if there is none.
func lineStart(r io.ReaderAt, from, to int64, buffer []byte) (int64, error) {
	for to > from {
		piece := buffer[:min(int64(len(buffer)), to-from)]
		to -= int64(len(piece))
		if n, err := r.ReadAt(piece, to); n < len(piece) {
			return 0, err
		}
		if i := bytes.LastIndexByte(piece, '\n'); i >= 0 {
			return to + int64(i) + 1, nil
		}
	}
	return from, nil
}

// Backward passes the lines between two line starts to yield, last first, until it
// returns false. They are the lines that Lines gives, each with its offset.
func Backward(r io.ReaderAt, from, to int64, yield func(at int64, line []byte) bool) error {
	buffer := make([]byte, min(chunk, max(to-from, 0)))
	for to > from {
		window := buffer[:min(int64(len(buffer)), to-from)]
		base := to - int64(len(window))
		if n, err := r.ReadAt(window, base); n < len(window) {
			return err
		}
		before := to
		for len(window) > 0 {
			start := bytes.LastIndexByte(window[:len(window)-1], '\n') + 1
			if start == 0 && base > from {
				break
			}
			to = base + int64(start)
			if line := trim(window[start : len(window)-1]); len(line) > 0 && !yield(to, line) {
				return nil
			}
			window = window[:start]
		}
		switch {
		case to < before:
		case len(buffer) < MaxLine:
			buffer = make([]byte, 2*len(buffer))
		default: // too long to hold, so it is shortened on a way forwards
			start, err := lineStart(r, from, base, buffer)
			if err != nil {
				return err
			}
			more := true
			if _, err := Lines(io.NewSectionReader(r, start, to-start), func(line []byte) { more = yield(start, line) }); err != nil || !more {
				return err
			}
			to = start
		}
	}
	return nil
}
