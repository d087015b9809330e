package opencode

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/sqlite"
)

// store is one database, and the log beside it.
type store struct {
	Log   logbook
	Bills map[string]bill // by session

	home     string
	clients  []*client
	file     sqlite.File
	wanted   selection
	sessions []*session // those that were wanted, without subagents
	broken   bool
	known    bool // it has been read in this run
}

// selection is the sessions that some processes may have. Its lists are JSON, for SQL.
type selection struct {
	ids, titles, folders string
	since                int64
}

// databaseOf returns the database that a process uses.
func databaseOf(pass *agent.Pass, p *proc.Process, home string) string {
	name := p.Marker(databaseVariable)
	if filepath.IsAbs(name) {
		return name
	}
	// A build for another channel has a database named after that.
	if name == "" && slices.ContainsFunc(pass.List(home), func(name string) bool { return isDatabase(name) && name != usualDatabase }) {
		open, _ := p.Files()
		if at := slices.IndexFunc(open, func(path string) bool { return isDatabase(filepath.Base(path)) }); at >= 0 {
			return open[at]
		}
	}
	return filepath.Join(home, cmp.Or(name, usualDatabase))
}

const usualDatabase = "opencode.db"

func isDatabase(name string) bool {
	return strings.HasPrefix(name, "opencode") && strings.HasSuffix(name, ".db")
}

// refresh reads the log, and then the sessions that these processes may have.
func (st *store) refresh(pass *agent.Pass, clients []*client) {
	since := slices.MinFunc(clients, func(a, b *client) int { return a.StartedAt.Compare(b.StartedAt) }).StartedAt.Add(-agent.StartSlack)
	logs := filepath.Join(st.home, "log")
	pass.Files.Watch(logs)
	pass.Files.Watch(filepath.Dir(st.file.Path))
	st.Log.read(pass, filepath.Join(logs, "opencode.log"), since)
	st.findRuns(clients)

	var ids, titles, folders []string
	for _, cl := range clients {
		ids, titles = append(ids, cl.resumed), append(titles, cl.title)
		if cl.run == "" && !cl.serves {
			folders = append(folders, filepath.ToSlash(cl.Cwd())) // as it stores them on Windows
		}
		for id, t := range st.Log.Turns {
			if t.Run == cl.run {
				ids = append(ids, id)
			}
		}
	}
	if wanted := (selection{list(ids), list(titles), list(folders), since.Truncate(time.Minute).UnixMilli()}); wanted != st.wanted {
		st.wanted = wanted
		st.file.Forget()
	}
	var (
		r        reading
		sessions []*session
	)
	changed, err := st.file.Refresh(func(tx *sqlite.Tx) (err error) {
		r = reading{tx: tx, earlier: st.Bills, bills: map[string]bill{}}
		sessions, err = r.selected(st.wanted)
		return err
	})
	switch {
	case errors.Is(err, sqlite.ErrBusy):
		pass.AgainAt(pass.Now.Add(commitTime))
		st.broken = !st.known
	case files.Missing(err):
		st.sessions, st.broken = nil, pass.Files.Exists(filepath.Join(st.home, "storage", "session"))
		if st.broken {
			pass.Problem("%s holds the JSON files of an older OpenCode, which flocktop does not read", filepath.Join(st.home, "storage"))
		}
	case err != nil:
		st.sessions, st.broken = nil, true
		complain(pass, err)
	case changed:
		st.sessions, st.Bills, st.broken, st.known = sessions, r.bills, false, true
	}
}

// complain reports a database that could not be read.
func complain(pass *agent.Pass, err error) {
	pass.Problem("%v (flocktop knows the format of OpenCode %s)", err, New().Card().RanAgainst)
}

// commitTime is ample for a write to the database to become visible, which raises no event of its own.
const commitTime = 100 * time.Millisecond

// pace says when to read the database again.
func (st *store) pace(pass *agent.Pass, observations []agent.Observation) {
	path := st.file.Path + "-wal"
	stamp, err := pass.Files.Stat(path)
	if err != nil {
		return
	}
	// A dialog and the end of a turn are logged, so between log lines a write is only progress.
	const aroundALine = time.Second
	working := slices.ContainsFunc(observations, func(o agent.Observation) bool { return has(o.Signals, board.Working) })
	waiting := slices.ContainsFunc(observations, func(o agent.Observation) bool { return has(o.Signals, board.Waiting) })
	if working && !waiting && len(st.Log.Runs) > 0 && pass.Now.Sub(st.Log.Position.Stamp.ModTime()) > aroundALine {
		pass.Files.CanWait(path)
	} else if pass.Now.Sub(stamp.ModTime()).Abs() < commitTime {
		pass.AgainAt(pass.Now.Add(commitTime))
	}
}

func has(signals []agent.Signal, state board.State) bool {
	return slices.ContainsFunc(signals, func(s agent.Signal) bool { return s.State == state })
}

// list is a JSON array of the words that are not empty, in a fixed order.
func list(words []string) string {
	words = slices.DeleteFunc(slices.Sorted(slices.Values(words)), func(word string) bool { return word == "" })
	data, _ := json.Marshal(words, jsontext.AllowInvalidUTF8(true)) // strings cannot fail
	return string(data)
}
