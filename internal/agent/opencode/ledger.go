package opencode

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/sqlite"
)

// Homes implements agent.Accountant. It returns the databases, as one can lie anywhere.
func (c *OpenCode) Homes(pass *agent.Pass) (databases []string) {
	for _, home := range homes.All(pass, &c.memory.Homes) {
		for _, name := range pass.List(home) {
			if isDatabase(name) {
				databases = append(databases, filepath.Join(home, name))
			}
		}
		if name := pass.Getenv(databaseVariable); filepath.IsAbs(name) {
			databases = append(databases, name)
		} else if name != "" {
			databases = append(databases, filepath.Join(home, name))
		}
	}
	for _, member := range pass.Members {
		databases = append(databases, databaseOf(pass, member.Process, homes.Of(pass, member.Process)))
	}
	slices.Sort(databases)
	return slices.Compact(databases)
}

// Books implements agent.Accountant.
func (*OpenCode) Books(database string) []agent.Book {
	return []agent.Book{{Folder: filepath.Dir(database), Clerk: func(path string) agent.Clerk {
		if filepath.Base(path) != filepath.Base(database) {
			return nil
		}
		return &clerk{path: path}
	}}}
}

// clerk reads a database for the ledger.
type clerk struct {
	place struct{ Sessions, Messages progress }
	path  string
}

// progress is how far a table has been read. Rows are updated in place, and an import adds some with old times.
type progress struct{ Updated, Row int64 }

func (k *clerk) Place() any { return &k.place }

func (k *clerk) Read(to agent.Entries) error {
	err := changedRows(k.path, "t.id, coalesce(t.parent_id, ''), t.directory, t.title", "session t", &k.place.Sessions, func(row sqlite.Row) agent.Account {
		s := session{title: row.Text(3)}
		if s.untitled() {
			s.title = ""
		}
		return agent.Account{Session: row.Text(0), Parent: row.Text(1), Cwd: row.Text(2), Title: s.title}
	}, to.Account)
	if err != nil {
		return err
	}
	const columns, tables = "t.id, t.time_created, t.data, s.id, s.time_created", "message t CROSS JOIN session s ON s.id = t.session_id"
	return changedRows(k.path, columns, tables, &k.place.Messages, func(row sqlite.Row) agent.Response {
		m := readMessage(row)
		// It has no id, as a fork gives its copies new ones. They keep their times.
		return agent.Response{Reply: m.reply, Session: row.Text(3), Copied: m.copiedInto(timeOf(row.Int(4)))}
	}, to.Response)
}

// changedRows reports the rows of the table t that are new since some progress, and moves that on. It takes
// a few at a time, and reports them only once their read has proved good.
func changedRows[T any](path, columns, tables string, known *progress, read func(sqlite.Row) T, report func(T)) error {
	const (
		atOnce = 2000
		lag    = time.Minute // from the dating of a row to its commit, with several writers
	)
	query := "SELECT " + columns + ", t.time_updated, t.rowid FROM " + tables +
		" WHERE t.rowid > ? AND (t.time_updated >= ? OR t.rowid > ?) ORDER BY t.rowid LIMIT ?"
	since, now := *known, time.Now().UnixMilli()
	for after := int64(0); ; {
		var (
			found   []T
			reached progress
		)
		err := sqlite.Read(path, func(tx *sqlite.Tx) error {
			found, reached = nil, progress{}
			return tx.Query(query, func(row sqlite.Row) {
				last := row.Columns() - 1
				found, reached = append(found, read(row)), progress{max(reached.Updated, row.Int(last-1)), row.Int(last)}
			}, after, since.Updated-lag.Milliseconds(), since.Row, atOnce)
		})
		if err != nil {
			return err
		}
		for _, item := range found {
			report(item)
		}
		// A row from the future must not hide those that follow.
		if *known = (progress{min(max(known.Updated, reached.Updated), now), max(known.Row, reached.Row)}); len(found) < atOnce {
			return nil
		}
		after = reached.Row
	}
}
