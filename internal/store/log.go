package store

import (
	"bytes"
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/flocktop/flocktop/internal/files"
)

// Log is a private file of lines. A line counts once its newline is written,
// so readers need no lock. Writers hold LockFolder.
type Log string

// Last returns the last whole line, or nil if there is none.
func (l Log) Last() ([]byte, error) {
	data, err := files.Read(string(l))
	if files.Missing(err) {
		return nil, nil
	}
	end := bytes.LastIndexByte(data, '\n')
	if end < 0 {
		return nil, err
	}
	return data[bytes.LastIndexByte(data[:end], '\n')+1 : end], nil
}

// Supersede adds a line that makes all before it needless. It appends while it
// can, as a new file would have every board look at the processes again.
func (l Log) Supersede(line []byte) error {
	const limit = 32 << 10
	if added, err := l.add(line, limit); added || err != nil {
		return err
	}
	return replace(string(l), append(line, '\n'), false)
}

// Append adds a line. A file that would pass the limit first takes the place of Older.
func (l Log) Append(line []byte, limit int64) error {
	if added, err := l.add(line, limit); added || err != nil {
		return err
	}
	if err := files.Rename(string(l), string(l.Older())); err != nil {
		return err
	}
	_, err := l.add(line, limit)
	return err
}

// Older is where Append moves a full log.
func (l Log) Older() Log { return l + ".1" }

// add reports false if the file is too full, or ends in a line that a full disk cut short.
func (l Log) add(line []byte, limit int64) (added bool, err error) {
	file, err := os.OpenFile(string(l), os.O_RDWR|os.O_CREATE|os.O_APPEND|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return false, err
	}
	last := []byte{'\n'}
	if size > 0 {
		_, err = file.ReadAt(last, size-1)
	}
	if err != nil || last[0] != '\n' || size+int64(len(line)) >= limit {
		return false, err
	}
	_, err = file.Write(append(line, '\n'))
	return err == nil, err
}
