package hermes

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/stored"
	"github.com/flocktop/flocktop/internal/sqlite"
)

// delegated is true of a subagent's row. One that goes on after a compression has a parent too, and is none.
const delegated = `(s.source = 'subagent' OR instr(coalesce(s.model_config, ''), '_delegate_from') > 0)`

const listSessions = `
SELECT id, cwd, started_at, ended_at IS NOT NULL,
	max(coalesce(ended_at, 0), coalesce((SELECT max(timestamp) FROM messages WHERE session_id = s.id), started_at))
FROM sessions s WHERE source IN ('cli', 'tui', 'acp') AND NOT ` + delegated + ` AND (ended_at IS NULL OR ended_at >= ?)`

// store has what was last read from each home's database.
type store struct{ byHome map[string]*snapshot }

type snapshot struct {
	file     sqlite.File
	since    time.Time
	entries  []stored.Entry
	sessions map[string]*session // read as they are asked for
	version  int64
}

func unixTime(seconds float64) time.Time { return time.UnixMilli(int64(seconds * 1000)).UTC() }

// List implements stored.Store.
func (s *store) List(pass *agent.Pass, query stored.Query) []stored.Entry {
	if query.Cwd != "" {
		pass.Files.Watch(query.Home)
		return s.refresh(pass, query.Home, query.Since)
	}
	entries := s.refresh(pass, query.Home, query.Since)
	for _, name := range pass.List(filepath.Join(query.Home, profiles)) {
		entries = slices.Concat(entries, s.refresh(pass, filepath.Join(query.Home, profiles, name), query.Since))
	}
	return entries
}

func (s *store) refresh(pass *agent.Pass, home string, since time.Time) []stored.Entry {
	path := filepath.Join(home, database)
	// An event counts only for a file that was asked about.
	if pass.Files.Exists(path + "-wal"); !pass.Files.Exists(path) {
		delete(s.byHome, home)
		return nil
	}
	db := s.byHome[home]
	if db == nil || since.Before(db.since) {
		if db = (&snapshot{file: sqlite.File{Path: path}, since: since}); s.byHome == nil {
			s.byHome = map[string]*snapshot{}
		}
		s.byHome[home] = db
	}
	var entries []stored.Entry
	changed, err := db.file.Refresh(func(tx *sqlite.Tx) error {
		entries = nil
		_ = tx.Query("SELECT version FROM schema_version", func(r sqlite.Row) { db.version = r.Int(0) }) // only for a report
		return tx.Query(listSessions, func(r sqlite.Row) {
			entries = append(entries, stored.Entry{
				Stored: agent.Stored{ID: r.Text(0), StartedAt: unixTime(r.Float(2)), LastActive: unixTime(r.Float(4))},
				Home:   home, Path: path, Cwd: r.Text(1), Closed: r.Int(3) != 0,
			})
		}, db.since.Unix())
	})
	if db.report(pass, err); changed && err == nil {
		db.entries, db.sessions = entries, map[string]*session{}
	}
	return db.entries
}

func (db *snapshot) report(pass *agent.Pass, err error) {
	const soon = 200 * time.Millisecond
	switch {
	case err == nil, errors.Is(err, fs.ErrNotExist):
	case errors.Is(err, sqlite.ErrBusy):
		pass.AgainAt(pass.Now.Add(soon))
	case db.version > 0:
		pass.Problem("%v (it has schema version %d)", err, db.version)
	default:
		pass.Problem("%v", err)
	}
}

// Read implements stored.Store.
func (s *store) Read(pass *agent.Pass, entry *stored.Entry, o *agent.Observation) *agent.Conversation {
	db := s.byHome[entry.Home]
	known := db.sessions[entry.ID]
	if known == nil {
		err := sqlite.Read(entry.Path, func(tx *sqlite.Tx) error {
			known = new(session)
			return known.read(tx, entry.ID)
		})
		if db.report(pass, err); err != nil {
			return nil
		}
		db.sessions[entry.ID] = known
	}
	known.fill(o)
	o.StartedAt, o.LastActive, o.Transcript = entry.StartedAt, entry.LastActive, entry.Path
	return &known.Conversation
}
