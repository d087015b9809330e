package hook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
)

// Garbage lists the hooks' files that are of no more use: damaged records, dead
// sockets, and the logs and ended sessions that were last written before a time.
func (f Folder) Garbage(table *proc.Table, now, before time.Time) ([]store.Garbage, error) {
	var found []store.Garbage
	old := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.ModTime().Before(before)
	}
	live, liveErr := recordsIn(f.Live())
	ended, endedErr := recordsIn(f.Ended())
	for _, path := range append(live, ended...) {
		switch r, err := Read(path); {
		case errors.Is(err, errNewer):
		case err != nil, r == nil && old(path):
			found = append(found, store.Garbage{Path: path, Reason: "a hook record that cannot be read"})
		case old(path):
			if why := r.Over(now, table.Domain(), table.Alive); why != "" {
				found = append(found, store.Garbage{Path: path, Reason: fmt.Sprintf("the hook record of %s: %s", r.ID(), why)})
			}
		}
	}

	sockets, socketErr := files.NewTracker().List(f.sockets())
	for _, name := range sockets {
		var holder proc.ID
		if _, err := fmt.Sscanf(name, socketName, &holder.PID, &holder.Start); err == nil && !table.Alive(holder) {
			found = append(found, store.Garbage{Path: filepath.Join(f.sockets(), name), Reason: "the socket of a hook that was killed"})
		}
	}
	for _, log := range []store.Log{f.Payloads(), f.Payloads().Older(), f.refusals()} {
		if old(string(log)) {
			found = append(found, store.Garbage{Path: string(log), Reason: "an old log of hooks"})
		}
	}
	return found, errors.Join(liveErr, endedErr, socketErr)
}
