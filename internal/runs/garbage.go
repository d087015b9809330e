package runs

import (
	"errors"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
)

// KeptFor is how long a run that is over is kept, unless gc takes it sooner.
const KeptFor = 30 * 24 * time.Hour

// Garbage lists the runs that ended before a time. One whose record cannot be read is kept: a newer flocktop may have written it.
func Garbage(stateDir string, before time.Time, alive func(proc.ID) bool) ([]store.Garbage, error) {
	entries, err := files.ReadDir(In(stateDir))
	if files.Missing(err) {
		return nil, nil
	}
	var found []store.Garbage
	failures := []error{err}
	for _, entry := range entries {
		d, isRun := Named(stateDir, entry.Name())
		if stamp, err := files.Stat(string(d)); !isRun || err != nil || !stamp.ModTime().Before(before) {
			continue
		}
		switch r, err := d.Settled(alive); {
		case err != nil:
			failures = append(failures, err)
		case r.Status == "":
			found = append(found, store.Garbage{Path: string(d), Reason: "a headless run that never began", Remove: d.Remove})
		case r.Status != board.RunRunning && r.EndedAt.Before(before):
			reason := "the prompt and the output of a headless run that ended on " + r.EndedAt.In(before.Location()).Format(time.DateOnly)
			found = append(found, store.Garbage{Path: string(d), Reason: reason, Remove: d.Remove})
		}
	}
	return found, errors.Join(failures...)
}
