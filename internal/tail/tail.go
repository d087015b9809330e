// Package tail reads a growing JSONL file from where it stopped, in bounded memory.
package tail

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"os"
	"sync"

	"github.com/flocktop/flocktop/internal/files"
)

const (
	// chunk is small enough to stay in the processor's cache while it is parsed.
	chunk = 128 << 10
	// MaxLine is the longest line that is passed on whole. In a longer one, long
	// strings are cut; if it is still too long, it is passed on as a cut line.
	MaxLine = 2 << 20
	// markLength is how many bytes before the offset are checked for a rewrite.
	markLength = 256
)

// ErrReplaced means that the file no longer holds what was read from it.
var ErrReplaced = errors.New("shrank or was replaced")

// Position is how far a file has been read. The zero value is its start.
type Position struct {
	Offset int64       // just past the last whole line
	Mark   uint32      // checksum of the bytes before Offset
	Stamp  files.Stamp // the file as it was then
}

// Read passes each whole line after the position to add, and moves the position
// on. A last line that lacks its newline is left for later. The line is only
// valid during the call.
func (p *Position) Read(path string, add func(line []byte)) error {
	return p.ReadSome(path, math.MaxInt64, add)
}

// ReadSome is Read, but stops at a line's end once it has read about limit bytes.
func (p *Position) ReadSome(path string, limit int64, add func(line []byte)) error {
	file, stamp, err := files.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()

	if p.Offset > 0 {
		if stamp.Size < p.Offset || stamp.ID != p.Stamp.ID {
			return ErrReplaced
		}
		mark, err := markAt(file, p.Offset)
		if err != nil {
			return err
		}
		if mark != p.Mark {
			return ErrReplaced
		}
	}
	left := stamp.Size - p.Offset
	read, err := Lines(io.NewSectionReader(file, p.Offset, min(left, limit)), add)
	for read == 0 && err == nil && limit < left { // one line is longer than the limit
		limit *= 4
		read, err = Lines(io.NewSectionReader(file, p.Offset, min(left, limit)), add)
	}
	p.Offset += read
	p.Stamp = files.Stamp{ID: stamp.ID}
	var markErr error
	p.Mark, markErr = markAt(file, p.Offset)
	if err = errors.Join(err, markErr); err == nil && limit >= left {
		p.Stamp = stamp
	}
	return err
}

// AtEnd reports whether the last read reached the end of the file.
func (p *Position) AtEnd() bool { return p.Stamp != files.Stamp{ID: p.Stamp.ID} }

func markAt(file *os.File, offset int64) (uint32, error) {
	mark := make([]byte, min(offset, markLength))
	_, err := file.ReadAt(mark, offset-int64(len(mark)))
	return crc32.ChecksumIEEE(mark), err
}

// buffers grow only as far as the longest line needs.
var buffers = sync.Pool{New: func() any { return new(make([]byte, 0, 2*chunk)) }}

// Lines passes each whole line of r that is not blank to add, and returns how
// many bytes those lines took.
func Lines(r io.Reader, add func(line []byte)) (int64, error) {
	pooled, _ := buffers.Get().(*[]byte)
	defer buffers.Put(pooled)

	var (
		buffer   = (*pooled)[:0] // the unfinished line, then new bytes
		long     *shortener      // holds the start of an unfinished line that is too long
		done, at int64           // bytes in whole lines; bytes before buffer
	)
	for {
		known := len(buffer) // these hold no newline
		if known+chunk > cap(buffer) {
			*pooled = make([]byte, 0, min(4*cap(buffer), MaxLine+chunk))
			buffer = append(*pooled, buffer...)
		}
		n, err := r.Read(buffer[known : known+chunk])
		rest := buffer[:known+n]
		for {
			end := bytes.IndexByte(rest[known:], '\n')
			if end < 0 {
				break
			}
			line := rest[:known+end]
			at += int64(len(line)) + 1
			rest, known, done = rest[len(line)+1:], 0, at
			if long != nil || len(line) > MaxLine {
				line, long = long.add(line).line, nil
			}
			if line = trim(line); len(line) > 0 {
				add(line)
			}
		}
		if long != nil || len(rest) > MaxLine {
			long, at, rest = long.add(rest), at+int64(len(rest)), nil
		}
		if len(rest) > 0 && &rest[0] == &buffer[:1][0] {
			buffer = rest // a long line stays where it is
		} else {
			buffer = append(buffer[:0], rest...)
		}
		if errors.Is(err, io.EOF) {
			return done, nil
		}
		if err != nil {
			return done, err
		}
	}
}

// trim removes what editors and crashes leave around a line: a byte-order mark,
// a carriage return, and the zeros of blocks that never reached the disk.
func trim(line []byte) []byte {
	if len(line) > 0 && line[0] == '{' && line[len(line)-1] == '}' {
		return line
	}
	return bytes.Trim(line, " \t\r\x00\ufeff")
}

// Whole reports whether a line has both ends of a JSON object. A reader that
// stops early in a line would miss that its end is torn off.
func Whole(line []byte) bool { return line[0] == '{' && line[len(line)-1] == '}' }
