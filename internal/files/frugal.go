package files

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

// kqueue needs a descriptor for every file in a watched folder, and a folder can hold
// thousands of transcripts. So there only the files that a pass asked about are watched, and
// a folder's time tells when one came or went.

const (
	// mostFiles bounds the descriptors. Writes to any older files show at the monitor's next poll.
	mostFiles = 128
	// folderEvery is the pace at which the folders' times are read.
	folderEvery = 250 * time.Millisecond
)

// system is a variable so that a build can choose this way on Linux, with -ldflags -X.
var system = runtime.GOOS

func usesKqueue() bool { return system != "linux" && system != "windows" }

// frugal is the state of this way of watching.
type frugal struct {
	folders map[string]Stamp  // as last read; zero if it is missing
	files   map[string]uint64 // the inode that each watch is on
	ticker  *time.Ticker
}

func newFrugal() *frugal {
	return &frugal{folders: map[string]Stamp{}, files: map[string]uint64{}, ticker: time.NewTicker(folderEvery)}
}

// Ticks says when to call Poll. It is nil where folders are watched.
func (t *Tracker) Ticks() <-chan time.Time {
	if t.watches == nil || t.watches.frugal == nil {
		return nil
	}
	return t.watches.frugal.ticker.C
}

// stampNow is zero for a file that is missing.
func stampNow(path string) Stamp {
	stamp, _ := Stat(path)
	return stamp
}

// Poll finds the files that came or went, and is to them what Apply is to an event.
func (t *Tracker) Poll() (change Change) {
	f := t.watches.frugal
	for folder, before := range f.folders {
		now := stampNow(folder)
		if now == before {
			continue
		}
		if f.folders[folder] = now; now.ID != before.ID {
			t.forgetUnder(folder)
			change = Layout
		}
		if known := t.listings[folder]; known != nil {
			if names, _ := list(folder); !slices.Equal(names, known.value) {
				delete(t.listings, folder)
				change = Layout
			}
		}
		for path, known := range t.stamps {
			if filepath.Dir(path) == folder && stampNow(path).ID != known.value.ID {
				delete(t.stamps, path)
				change = max(change, Content)
			}
		}
	}
	return change
}

// Settle is for the end of each pass. It moves the watches to the newest of the files that
// were asked about in watched folders, and tells of one that changed before its watch began.
func (t *Tracker) Settle() (change Change) {
	w := t.watches
	if w == nil || w.frugal == nil {
		return Nothing
	}
	var asked []string
	for path, known := range t.stamps {
		if known.err == nil && w.wanted[filepath.Dir(path)] != nil {
			asked = append(asked, path)
		}
	}
	slices.SortFunc(asked, func(a, b string) int {
		return cmp.Or(cmp.Compare(t.stamps[b].value.Modified, t.stamps[a].value.Modified), cmp.Compare(a, b))
	})
	asked = asked[:min(len(asked), mostFiles)]
	for path, inode := range w.frugal.files {
		if !slices.Contains(asked, path) || t.stamps[path].value.ID != inode {
			w.dropFile(path)
		}
	}
	for _, path := range asked {
		if _, watched := w.frugal.files[path]; !watched && !w.addFile(path, t.stamps[path].value) {
			delete(t.stamps, path)
			change = Content
		}
	}
	return change
}

// addFile reports whether the file is still as it was seen.
func (w *watches) addFile(path string, seen Stamp) bool {
	w.frugal.files[path] = seen.ID
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() { // a folder would bring all its files
		if err := w.watcher.Add(path); err != nil && !Missing(err) {
			w.failure = fmt.Errorf("cannot watch %s, so its changes show at the next poll: %w", path, err)
		}
	}
	return stampNow(path) == seen
}

func (w *watches) dropFile(path string) {
	delete(w.frugal.files, path)
	_ = w.watcher.Remove(path) // fails if the watch went with the file
}
