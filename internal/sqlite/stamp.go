package sqlite

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/flocktop/flocktop/internal/files"
)

// stamp differs whenever a transaction has been committed.
type stamp struct {
	main, log version
	// whole says that there is no log or journal: the main file holds everything.
	whole bool
	// header is the start of the log's index, or of a whole database. Both count
	// commits. Times alone would not do: they are coarse, and a commit becomes
	// visible some time after the last write to the log.
	header [48]byte
}

type version struct{ size, modified int64 }

func versionOf(info fs.FileInfo) version { return version{info.Size(), info.ModTime().UnixNano()} }

func stampOf(path string) (stamp, error) {
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		// The log is beside the real file.
		if path, err = filepath.EvalSymlinks(path); err == nil {
			info, err = os.Lstat(path)
		}
	}
	if err != nil {
		return stamp{}, err
	}
	if !info.Mode().IsRegular() {
		return stamp{}, &fs.PathError{Op: "read", Path: path, Err: fs.ErrInvalid}
	}
	s := stamp{main: versionOf(info)}
	if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > 0 {
		s.log = versionOf(log)
		path += "-shm"
	} else if journal, err := os.Stat(path + "-journal"); err == nil && journal.Size() > 0 {
		s.log = versionOf(journal)
	} else {
		s.whole = true
	}
	if file, _, err := files.Open(path); err == nil {
		_, _ = file.Read(s.header[:]) // what is missing stays zero
		_ = file.Close()
	}
	return s, nil
}

// spoils reports whether a read that began at before cannot be trusted: a whole
// database, which is read without a lock, was written, or a log went away.
func (s stamp) spoils(before stamp) bool {
	if before.whole {
		return s.main != before.main || s.whole && s.header != before.header
	}
	return s.whole || s.main != before.main
}
