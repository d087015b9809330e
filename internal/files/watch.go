package files

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/fsnotify/fsnotify"
)

// Change is what an event means for those who asked the tracker.
type Change int

// The kinds of change, weakest first.
const (
	Nothing  Change = iota
	Progress        // a file was written that can wait
	Content         // a file was written
	Layout          // a file or folder came or went
)

// maxClimb is how far above a missing folder we watch for it to appear. Codex
// makes three levels at once, on the first of January.
const maxClimb = 3

type watches struct {
	watcher *fsnotify.Watcher
	wanted  map[string]*watch // by the folder that was asked for
	failure error
	frugal  *frugal // nil where folders are watched
}

type watch struct {
	on   string // the folder, or its nearest ancestor that exists; empty if it failed
	used bool
}

// Listen starts to take events from the system. Pass each one to Apply. A
// value on the error channel means that events were lost.
func (t *Tracker) Listen() (<-chan fsnotify.Event, <-chan error, error) {
	return t.listen(usesKqueue())
}

func (t *Tracker) listen(frugally bool) (<-chan fsnotify.Event, <-chan error, error) {
	// The buffer lets a burst of events arrive in one wake-up.
	watcher, err := fsnotify.NewBufferedWatcher(64)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot watch files, so changes show at the next poll: %w", explained(err))
	}
	t.watches = &watches{watcher: watcher, wanted: map[string]*watch{}}
	if frugally {
		t.watches.frugal = newFrugal()
	}
	return watcher.Events, watcher.Errors, nil
}

// explained names the limit that inotify reports as a full disk, or as a want of descriptors.
func explained(err error) error {
	switch {
	case runtime.GOOS != "linux":
	case errors.Is(err, syscall.ENOSPC):
		return errors.New("no inotify watches are left; raise the sysctl fs.inotify.max_user_watches")
	case errors.Is(err, syscall.EMFILE):
		return fmt.Errorf("%w; raise the sysctl fs.inotify.max_user_instances, or ulimit -n", err)
	}
	return err
}

// Close stops listening.
func (t *Tracker) Close() {
	if t.watches != nil {
		if f := t.watches.frugal; f != nil {
			f.ticker.Stop()
		}
		_ = t.watches.watcher.Close()
		t.watches = nil
	}
}

// Watch asks for events about a folder's files, until a Sweep finds that it
// was not asked for again. The folder need not exist yet.
func (t *Tracker) Watch(folder string) {
	w := t.watches
	if w == nil {
		return
	}
	if known := w.wanted[folder]; known != nil {
		known.used = true
		return
	}
	w.wanted[folder] = &watch{on: w.add(folder), used: true}
	t.forgetUnder(folder) // it may have changed before the watch began
}

func (w *watches) add(folder string) string {
	if w.frugal != nil {
		w.frugal.folders[folder] = stampNow(folder)
		return folder
	}
	var missing []string
	for on := folder; len(missing) <= maxClimb; on = filepath.Dir(on) {
		err := w.watcher.Add(on)
		if Missing(err) {
			missing = append(missing, on)
			continue
		}
		if err != nil {
			w.failure = fmt.Errorf("cannot watch %s, so its changes show at the next poll: %w", on, explained(err))
			return ""
		}
		// The folders below may have been made while we climbed.
		for i := len(missing) - 1; i >= 0 && w.watcher.Add(missing[i]) == nil; i-- {
			on = missing[i]
		}
		return on
	}
	return ""
}

// Sweep drops the watches that were not asked for since the last Sweep, lets
// those that failed be tried again, and returns the latest such failure.
func (t *Tracker) Sweep() error {
	w := t.watches
	if w == nil {
		return nil
	}
	needed := map[string]bool{}
	for folder, known := range w.wanted {
		if !known.used || known.on == "" {
			delete(w.wanted, folder)
			continue
		}
		needed[known.on], known.used = true, false
	}
	if w.frugal != nil {
		maps.DeleteFunc(w.frugal.folders, func(folder string, _ Stamp) bool { return !needed[folder] })
	} else {
		for _, folder := range w.watcher.WatchList() {
			if !needed[folder] {
				_ = w.watcher.Remove(folder) // fails only if the folder has just gone
			}
		}
	}
	failure := w.failure
	w.failure = nil
	return failure
}

// Apply forgets what an event makes doubtful, and says what kind of change it was.
func (t *Tracker) Apply(event fsnotify.Event) Change {
	cameOrWent := event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename)
	written := Nothing
	if known := t.stamps[event.Name]; known != nil {
		if !cameOrWent && known.quiet != nil && known.quiet() {
			known.stale = true
			return Progress
		}
		written = Content
	}
	delete(t.stamps, event.Name)
	if !cameOrWent {
		return written
	}

	if t.watches.frugal != nil {
		t.watches.dropFile(event.Name) // another may take its name and even its inode
	}
	parent := filepath.Dir(event.Name)
	_, listed := t.listings[parent]
	delete(t.listings, parent)
	moved := false
	for folder := range t.watches.wanted {
		if Within(folder, event.Name) {
			delete(t.watches.wanted, folder) // the next Watch places it anew
			moved = true
		}
	}
	if moved || listed {
		return Layout
	}
	return written
}

func (t *Tracker) forgetUnder(folder string) {
	maps.DeleteFunc(t.stamps, func(path string, _ *answer[Stamp]) bool { return Within(path, folder) })
	delete(t.listings, folder)
}

// CanWatch reports why the system would refuse to tell of changes, or nil.
func CanWatch() error {
	t := NewTracker()
	if _, _, err := t.Listen(); err != nil {
		return err
	}
	defer t.Close()
	t.Watch(os.TempDir())
	return t.Sweep()
}
