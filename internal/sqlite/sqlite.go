// Package sqlite reads the SQLite databases of other programs while they run,
// and leaves them as it found them.
//
// A connection lasts for one read. A kept one would hold a lock that stops the
// owner from folding in its write-ahead log and removing it on exit, and would
// hold its memory between reads.
package sqlite

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"
)

// ErrBusy means that the owner was in the way. Nothing is wrong: read again later.
var ErrBusy = errors.New("the database is busy")

const (
	// attempts bounds the reads that an owner which keeps opening and closing can spoil.
	attempts = 3
	// patience is how long to wait for an owner that is recovering or closing.
	patience = 50 * time.Millisecond
)

// File is a database to read whenever it has changed. Only Path needs setting.
type File struct {
	Path string

	seen stamp
	err  error // why the database could not be read as it was at seen
}

// Refresh is [Read] if the database has changed since the last Refresh, and says
// whether it had. Otherwise it runs no SQL and returns the same error as before.
// A missing database costs one stat.
func (f *File) Refresh(read func(*Tx) error) (changed bool, err error) {
	now, err := stampOf(f.Path)
	if err != nil {
		f.Forget()
		return false, err
	}
	if now == f.seen {
		return false, f.err
	}
	err = Read(f.Path, read)
	if errors.Is(err, ErrBusy) {
		return false, err
	}
	f.seen, f.err = now, err
	return true, err
}

// Forget makes the next Refresh read, for a caller with something new to ask.
func (f *File) Forget() { f.seen, f.err = stamp{}, nil }

// Read calls read with one consistent view of the database, write-ahead log
// included. If the owner spoils the view, read is called again: it should start
// afresh each time, and what it gathered counts only if the error is nil.
// A missing database is [io/fs.ErrNotExist].
func Read(path string, read func(*Tx) error) error {
	for range attempts {
		before, err := stampOf(path)
		if err != nil {
			return err
		}
		err = transact(path, before.whole, read)
		if before.whole || err != nil {
			if after, _ := stampOf(path); after.spoils(before) {
				continue
			}
		}
		if errors.Is(err, sqlite3.BUSY) || errors.Is(err, sqlite3.PROTOCOL) {
			break
		}
		if err != nil {
			return fmt.Errorf("read %s: %w", path, err)
		}
		return nil
	}
	return fmt.Errorf("read %s: %w", path, ErrBusy)
}

func transact(path string, whole bool, read func(*Tx) error) (err error) {
	// The library panics when it runs out of memory, which a damaged file can cause.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	name, err := uri(path, whole)
	if err != nil {
		return err
	}
	conn, err := sqlite3.OpenFlags(name, sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	if err := conn.BusyTimeout(patience); err != nil {
		return err
	}
	// A page is seldom wanted twice in one read, so a small cache (in KiB) does.
	if err := conn.Exec("PRAGMA cache_size=-256; BEGIN"); err != nil {
		return err
	}
	return read(&Tx{conn})
}

// uri names the database to SQLite. One that is whole in its main file is opened
// as immutable: that takes no lock, and is the only way that creates no -wal and
// -shm files. It would miss what is in a log, so it is for no other.
func uri(path string, whole bool) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	query := "vfs=" + guestName()
	if whole {
		query += "&immutable=1"
	}
	return "file:" + strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23").Replace(path) + "?" + query, nil
}

// guest is the file system, except that it creates no write-ahead log: the owner
// may close, and remove its own, between our look and our opening.
type guest struct{ vfs.VFSFilename }

func (g guest) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if flags&vfs.OPEN_WAL != 0 {
		flags &^= vfs.OPEN_CREATE
	}
	return g.VFSFilename.OpenFilename(name, flags)
}

var registered sync.Once

func guestName() string {
	const name = "guest"
	registered.Do(func() { vfs.Register(name, guest{vfs.Find("os").(vfs.VFSFilename)}) })
	return name
}
