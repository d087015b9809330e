package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// Stamp tells whether a file has changed.
type Stamp struct {
	ID       uint64 // its inode, or its index on Windows
	Size     int64
	Modified int64 // Unix nanoseconds
}

// ModTime is when the file was last written.
func (s Stamp) ModTime() time.Time { return time.Unix(0, s.Modified).UTC() }

func stampOf(id uint64, info fs.FileInfo) Stamp {
	return Stamp{ID: id, Size: info.Size(), Modified: info.ModTime().UnixNano()}
}

// Missing reports whether err only says that there is no such file.
func Missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Open opens a regular file for reading. It refuses a pipe or a device, on
// which a read could block for ever.
func Open(path string) (*os.File, Stamp, error) {
	file, err := openShared(path)
	if err != nil {
		return nil, Stamp{}, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", path)
	}
	if err != nil {
		_ = file.Close()
		return nil, Stamp{}, err
	}
	return file, stampOf(fileID(file, info), info), nil
}

// maxWhole bounds the files that are read in one piece.
const maxWhole = 16 << 20

// Read returns the whole of a small regular file.
func Read(path string) ([]byte, error) {
	file, stamp, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if stamp.Size > maxWhole {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxWhole>>20)
	}
	data := make([]byte, stamp.Size)
	n, err := io.ReadFull(file, data)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // it shrank meanwhile
	}
	return data[:n], err
}
