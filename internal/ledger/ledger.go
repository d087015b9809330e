// Package ledger keeps every model response that the agents have recorded, so
// that their usage outlives their transcripts.
//
//	agents' files ─► survey ─► clerks, one a core ─► batch ─► one transaction ─► reports
//
// To enter a response again changes nothing, and a read position is never
// committed before the responses that lie behind it. So a kill, a second
// flocktop or a rewritten file can only cause some reading to be done twice.
package ledger

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/store"
)

//go:embed schema.sql
var schema string

const (
	// format goes up only when older versions would misread or spoil the ledger.
	format = 1
	// signature is the application id in the file's header: "flok".
	signature = 0x666c6f6b
	// patience is how long another flocktop may take over a transaction.
	patience = time.Minute
)

// Ledger is an open ledger. It belongs to one goroutine.
type Ledger struct {
	path string
	db
}

// Folder returns the ledger's own folder in the state folder.
func Folder(stateDir string) string { return filepath.Join(stateDir, "usage") }

// Open opens the ledger in a state folder, and makes it if there is none.
func Open(ctx context.Context, stateDir string) (*Ledger, error) {
	l := &Ledger{path: filepath.Join(Folder(stateDir), "ledger.db")}
	_, err := os.Stat(l.path)
	if files.Missing(err) {
		err = create(l.path)
	}
	if err != nil {
		return nil, &UnwritableError{l.path, err}
	}
	if l.conn, err = sqlite3.OpenFlags(l.path, sqlite3.OPEN_READWRITE); err != nil {
		return nil, l.explain(err)
	}
	if err := l.admit(ctx); err != nil {
		l.Close()
		return nil, l.explain(err)
	}
	return l, nil
}

// Close lets go of the file.
func (l *Ledger) Close() { l.close() }

// create makes the file whole under another name, so that an empty one is always damage.
func create(path string) error {
	unlock, err := store.LockFolder(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := os.Stat(path); !files.Missing(err) {
		return err
	}
	draft := path + ".new"
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	conn, err := sqlite3.OpenFlags(draft, sqlite3.OPEN_READWRITE)
	if err != nil {
		return err
	}
	// Each page has a checksum, so that damage is an error and not a wrong total.
	if err = errors.Join(conn.Exec("PRAGMA journal_mode=OFF"), conn.EnableChecksums("")); err == nil {
		err = conn.Exec(fmt.Sprintf("BEGIN; PRAGMA application_id=%d; PRAGMA user_version=%d; %s COMMIT", signature, format, schema))
	}
	if err = errors.Join(err, conn.Close()); err != nil {
		return err
	}
	_ = os.Remove(path + "-journal") // that of a deleted ledger would be played into this one
	return files.Rename(draft, path)
}

// admit makes sure that this version may use the file.
func (l *Ledger) admit(ctx context.Context) error {
	var since time.Time
	if err := l.conn.BusyHandler(func(_ context.Context, tries int) bool {
		if tries == 0 {
			since = time.Now()
		}
		time.Sleep(3 * time.Millisecond)
		return time.Since(since) < patience && (ctx.Err() == nil || time.Since(since) < time.Second)
	}); err != nil {
		return err
	}
	l.exec("PRAGMA cache_size=-8192") // KiB
	switch id, version := l.number("PRAGMA application_id"), l.number("PRAGMA user_version"); {
	case l.err != nil:
		return l.err
	case id != signature || version < 1:
		return sqlite3.NOTADB
	case version > format:
		return fmt.Errorf("it has format %d, and this flocktop knows format %d: upgrade flocktop", version, format)
	}
	return nil
}

// UnwritableError means that the ledger cannot be made or added to, as on a full or read-only disk.
type UnwritableError struct {
	Path string
	Err  error
}

func (e *UnwritableError) Error() string {
	return fmt.Sprintf("cannot write the usage ledger %s: %v", e.Path, e.Err)
}

func (e *UnwritableError) Unwrap() error { return e.Err }

func (l *Ledger) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sqlite3.CORRUPT), errors.Is(err, sqlite3.NOTADB), errors.Is(err, sqlite3.IOERR_DATA):
		return fmt.Errorf("the usage ledger %s is damaged, and was left as it is: restore it from a backup, "+
			"or move it away to count again from the transcripts that remain", l.path)
	case errors.Is(err, sqlite3.BUSY):
		return fmt.Errorf("the usage ledger %s is held by another flocktop, which may be suspended", l.path)
	case errors.Is(err, sqlite3.READONLY), errors.Is(err, sqlite3.FULL), errors.Is(err, sqlite3.IOERR_WRITE):
		return &UnwritableError{l.path, err}
	}
	return fmt.Errorf("usage ledger %s: %w", l.path, err)
}
