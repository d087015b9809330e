//go:build unix

package files

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

func frugally(t *testing.T) (*Tracker, <-chan fsnotify.Event) {
	tracker := NewTracker()
	events, _, err := tracker.listen(true)
	must(t, err)
	t.Cleanup(tracker.Close)
	return tracker, events
}

func TestThousandsOfTranscriptsCostFewDescriptors(t *testing.T) {
	tracker, _ := frugally(t)
	folder, elsewhere := t.TempDir(), filepath.Join(t.TempDir(), "log")
	var paths []string
	for i := range 3000 {
		path, at := filepath.Join(folder, fmt.Sprintf("%04d.jsonl", i)), time.Unix(int64(i), 0)
		write(t, path, "")
		must(t, os.Chtimes(path, at, at))
		paths = append(paths, path)
	}
	write(t, elsewhere, "")
	write(t, filepath.Join(folder, "subagents", "a"), "")
	for _, tc := range []struct{ asked, want []string }{
		{[]string{paths[7], elsewhere, filepath.Join(folder, "subagents"), filepath.Join(folder, "missing")}, paths[7:8]},
		{paths, paths[len(paths)-mostFiles:]},
		{nil, nil},
	} {
		tracker.Forget()
		tracker.Watch(folder)
		for _, path := range tc.asked {
			tracker.Exists(path)
		}
		tracker.Settle()
		must(t, tracker.Sweep())
		if got := slices.Sorted(slices.Values(tracker.watches.watcher.WatchList())); !slices.Equal(got, tc.want) {
			t.Errorf("asked about %d files: watching %q", len(tc.asked), got)
		}
	}
	if must(t, tracker.Sweep()); len(tracker.watches.frugal.folders) > 0 {
		t.Error("a folder that is no longer asked for is still polled")
	}
}

// A lost change makes this hang until the test binary's timeout.
func TestTicksAndEventsKeepAFrugalTrackerCurrent(t *testing.T) {
	tracker, events := frugally(t)
	top := filepath.Join(t.TempDir(), "2027")
	folder := filepath.Join(top, "01", "01")
	path := filepath.Join(folder, "log")
	await := func(size int64, want ...string) {
		for {
			tracker.Watch(folder)
			names, _ := tracker.List(folder)
			stamp, _ := tracker.Stat(path)
			change := tracker.Settle()
			if stamp.Size == size && slices.Equal(names, want) {
				return
			}
			for change == Nothing {
				select {
				case event := <-events:
					change = tracker.Apply(event)
				case <-tracker.Ticks():
					change = tracker.Poll()
				}
			}
		}
	}
	for range 2 { // the second time, in folders that were made again
		await(0)
		write(t, path, "a")
		await(1, "log")
		write(t, path, "ab")
		await(2, "log")
		write(t, path+".new", "abc")
		must(t, os.Rename(path+".new", path))
		await(3, "log")
		write(t, path, "abcd") // the watch has moved to the new file
		await(4, "log")
		must(t, os.RemoveAll(top))
	}
}

func TestWhatIsNewsToAFrugalTracker(t *testing.T) {
	tracker, _ := frugally(t)
	folder := t.TempDir()
	asked, other := filepath.Join(folder, "asked"), filepath.Join(folder, "other")
	expect := func(what string, got, want Change) {
		t.Helper()
		if got != want {
			t.Errorf("%s: %d, want %d", what, got, want)
		}
	}
	day := 0
	poll := func() Change { // a folder's time may be coarser than these steps
		day++
		must(t, os.Chtimes(folder, time.Time{}, time.Now().AddDate(0, 0, day)))
		return tracker.Poll()
	}
	tracker.Watch(folder)
	tracker.Exists(asked)
	write(t, other, "")
	expect("a new file that nobody asked about", poll(), Nothing)
	write(t, asked, "")
	expect("one that was asked about", poll(), Content)
	tracker.Exists(asked)
	write(t, asked, "abc")
	expect("a write before its watch began", tracker.Settle(), Content)
	_, _ = tracker.List(folder)
	expect("the same names", poll(), Nothing)
	must(t, os.Remove(other))
	expect("a name less", poll(), Layout)
}
