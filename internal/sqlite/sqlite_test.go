package sqlite

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
)

// owner opens a database as its program would. It waits for no lock, so a reader in its way is an error.
func owner(t *testing.T, path, journal string) *sqlite3.Conn {
	t.Helper()
	conn, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	run(t, conn, "PRAGMA journal_mode="+journal+"; PRAGMA synchronous=off; PRAGMA wal_autocheckpoint=20; CREATE TABLE IF NOT EXISTS entry(n)")
	return conn
}

func run(t *testing.T, conn *sqlite3.Conn, sql string) {
	t.Helper()
	if err := conn.Exec(sql); err != nil {
		t.Error(err)
	}
}

func count(n *int64) func(*Tx) error {
	return func(tx *Tx) error {
		return tx.Query("SELECT count(*) FROM entry WHERE n >= ?", func(r Row) { *n = r.Int(0) }, 0)
	}
}

func wantAlone(t *testing.T, path string) {
	t.Helper()
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v, want only the database", entries)
	}
}

func TestReadsOnlyWhatHasChangedAndLeavesNothing(t *testing.T) {
	for _, journal := range []string{"wal", "delete"} {
		t.Run(journal, func(t *testing.T) {
			file := File{Path: filepath.Join(t.TempDir(), "a 100% #1.db")}
			want := func(rows int64) {
				t.Helper()
				var n int64
				if changed, err := file.Refresh(count(&n)); !changed || err != nil || n != rows {
					t.Fatalf("changed %v, %d rows, %v; want %d rows", changed, n, err, rows)
				}
				if changed, err := file.Refresh(func(*Tx) error { return errors.New("read again") }); changed || err != nil {
					t.Fatalf("unchanged: changed %v, %v", changed, err)
				}
			}
			if _, err := file.Refresh(nil); !errors.Is(err, fs.ErrNotExist) {
				t.Fatalf("missing: %v", err)
			}
			conn := owner(t, file.Path, journal)
			for rows := range int64(50) {
				want(rows)
				run(t, conn, "INSERT INTO entry VALUES (1)")
			}
			_ = conn.Close()
			want(50)
			wantAlone(t, file.Path)
		})
	}
}

func TestAConcurrentWriterIsNeitherBlockedNorSeenHalfway(t *testing.T) {
	const commits = 2000
	file := File{Path: filepath.Join(t.TempDir(), "a.db")}
	conn := owner(t, file.Path, "wal")
	done := make(chan struct{})
	go func() {
		defer close(done)
		for range commits {
			run(t, conn, "BEGIN; INSERT INTO entry VALUES (1); INSERT INTO entry VALUES (2); COMMIT")
		}
	}()
	defer func() { <-done }()
	var last int64
	for finished := false; !finished; {
		select {
		case <-done:
			finished = true
		default:
		}
		var first, second int64
		changed, err := file.Refresh(func(tx *Tx) error { return errors.Join(count(&first)(tx), count(&second)(tx)) })
		if err != nil && !errors.Is(err, ErrBusy) {
			t.Fatal(err)
		}
		if changed {
			if first != second || first%2 != 0 || first < last {
				t.Fatalf("read %d, then %d rows, after %d", first, second, last)
			}
			last = first
		}
	}
	if last != 2*commits {
		t.Errorf("the last read has %d rows, want %d", last, 2*commits)
	}
}

func TestAnOwnerThatStartsDuringAReadIsNotMissed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	_ = owner(t, path, "wal").Close()
	var n int64
	started := false
	err := Read(path, func(tx *Tx) error {
		err := count(&n)(tx)
		if !started {
			started = true
			conn := owner(t, path, "wal")
			run(t, conn, "INSERT INTO entry VALUES (zeroblob(10000))")
			_ = conn.Close()
		}
		return err
	})
	if err != nil || n != 1 {
		t.Errorf("%d rows, %v; want 1", n, err)
	}
	wantAlone(t, path)
}

func TestAnOwnerThatClosesJustBeforeAReadGetsNoNewLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	_ = owner(t, path, "wal").Close()
	_ = transact(path, false, count(new(int64)))
	wantAlone(t, path)
}

func TestADamagedFileIsNamedEveryTime(t *testing.T) {
	file := File{Path: filepath.Join(t.TempDir(), "a.db")}
	if err := os.WriteFile(file.Path, []byte(strings.Repeat("not a database ", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if _, err := file.Refresh(count(new(int64))); err == nil || !strings.Contains(err.Error(), file.Path) {
			t.Errorf("got %v, want an error that names the file", err)
		}
	}
}
