package hook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/store"
)

// Folder is where hooks keep their files.
type Folder string

// FolderIn returns the hooks' part of a state folder.
func FolderIn(stateDir string) Folder { return Folder(filepath.Join(stateDir, "hooks")) }

func (f Folder) join(names ...string) string {
	return filepath.Join(append([]string{string(f)}, names...)...)
}

// Live holds the records of the sessions that were alive when last heard of.
func (f Folder) Live() string { return f.join("live") }

// Ended holds the other records, which only history needs.
func (f Folder) Ended() string { return f.join("ended") }

// IsRecord tells a record's file name from that of a write in progress.
func IsRecord(name string) bool { return filepath.Ext(name) == ".jsonl" }

// recordOf names a live record in a way that suits every file system, whatever the id holds.
func (f Folder) recordOf(agentName, session string) string {
	return filepath.Join(f.Live(), agentName+"-"+agent.Digest([]byte(agentName), []byte(session))+".jsonl")
}

// errNewer leaves a record to the version that wrote it.
var errNewer = errors.New("was written by a newer flocktop: upgrade this one")

// Read returns the record in a file, or nil if there is none yet.
func Read(path string) (*Record, error) {
	line, err := store.Log(path).Last()
	if line == nil {
		return nil, err
	}
	r := new(Record)
	err = json.Unmarshal(line, r)
	switch {
	case r.Format > recordFormat:
		return nil, fmt.Errorf("%s %w", path, errNewer)
	case err != nil || r.Format < 1 || r.Agent == "" || r.Session == "" || !slices.Contains(board.States(), r.State):
		return nil, fmt.Errorf("%s is damaged; the session's next event or `flocktop gc` clears it", path)
	}
	return r, nil
}

// update changes a session's record, which is blank if it is the first. The caller holds the lock.
func (f Folder) update(agentName, session string, change func(*Record)) (*Record, error) {
	path := f.recordOf(agentName, session)
	r, err := Read(path)
	if errors.Is(err, errNewer) {
		return nil, err
	}
	if r == nil {
		r = &Record{Format: recordFormat, Agent: agentName, Session: session, State: board.Unknown}
		if err := os.MkdirAll(f.Live(), 0o700); err != nil {
			return nil, err
		}
	}
	change(r)
	line, err := json.Marshal(r, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return r, store.Log(path).Supersede(line)
}

// retire takes a record out of the boards' way, and keeps it if history needs it.
func (f Folder) retire(r *Record, keep bool) error {
	path := f.recordOf(r.Agent, r.Session)
	if !keep {
		return os.Remove(path)
	}
	if err := os.MkdirAll(f.Ended(), 0o700); err != nil {
		return err
	}
	return files.Rename(path, filepath.Join(f.Ended(), filepath.Base(path)))
}

// recordsIn returns the paths of a folder's records.
func recordsIn(folder string) ([]string, error) {
	names, err := files.NewTracker().List(folder)
	var paths []string
	for _, name := range names {
		if IsRecord(name) {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths, err
}
