package files

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/fsnotify/fsnotify"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func listening(t *testing.T) (*Tracker, <-chan fsnotify.Event) {
	if usesKqueue() {
		t.Skip("on this system files are watched, and not folders")
	}
	tracker := NewTracker()
	events, _, err := tracker.Listen()
	must(t, err)
	t.Cleanup(tracker.Close)
	return tracker, events
}

func TestRead(t *testing.T) {
	folder := t.TempDir()
	small, huge := filepath.Join(folder, "small"), filepath.Join(folder, "huge")
	write(t, small, "abc")
	write(t, huge, "")
	must(t, os.Truncate(huge, maxWhole+1))
	if got, err := Read(small); string(got) != "abc" || err != nil {
		t.Errorf("Read = %q, %v", got, err)
	}
	for path, missing := range map[string]bool{folder: false, huge: false, small + "x": true, filepath.Join(small, "x"): true} {
		if _, err := Read(path); err == nil || Missing(err) != missing {
			t.Errorf("Read(%s): %v", path, err)
		}
	}
}

func TestTrackerRemembersUntilItForgets(t *testing.T) {
	tracker, folder := NewTracker(), filepath.Join(t.TempDir(), "new")
	path := filepath.Join(folder, "b")
	expect := func(want ...string) {
		t.Helper()
		if got, err := tracker.List(folder); err != nil || !slices.Equal(got, want) || tracker.Exists(path) != (want != nil) {
			t.Errorf("List = %q, %v; Exists = %t; want %q", got, err, tracker.Exists(path), want)
		}
	}
	expect()
	write(t, path, "")
	write(t, filepath.Join(folder, "a"), "")
	expect()
	tracker.Forget()
	expect("a", "b")
}

func TestApply(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "log")
	stat := func(t *Tracker) { t.Exists(path) }
	list := func(t *Tracker) { _, _ = t.List(folder) }
	wait := func(t *Tracker) { t.CanWait(path) }
	waitWhile := func(answers ...bool) func(*Tracker) {
		return func(t *Tracker) {
			t.CanWaitWhile(path, func() (quiet bool) {
				quiet, answers = answers[0], answers[1:]
				return quiet
			})
		}
	}
	written := func(t *Tracker) { t.Apply(fsnotify.Event{Name: path, Op: fsnotify.Write}) }
	type steps = []func(*Tracker)
	for _, tc := range []struct {
		name  string
		asked steps
		op    fsnotify.Op
		want  Change
	}{
		{"write that nobody asked about", steps{list}, fsnotify.Write, Nothing},
		{"new file that nobody asked about", nil, fsnotify.Create, Nothing},
		{"write", steps{stat}, fsnotify.Write, Content},
		{"write that can wait", steps{stat, wait}, fsnotify.Write, Progress},
		{"CanWait ends at the next Stat", steps{stat, wait, stat}, fsnotify.Write, Content},
		{"write that is looked at, and is no news", steps{stat, waitWhile(true)}, fsnotify.Write, Progress},
		{"news after a write that was none", steps{stat, waitWhile(true, false), written}, fsnotify.Write, Content},
		{"only a write can wait", steps{stat, wait}, fsnotify.Remove, Content},
		{"new file in a listed folder", steps{list}, fsnotify.Create, Layout},
		{"watched folder moved", steps{func(t *Tracker) { t.Watch(filepath.Join(path, "sub")) }}, fsnotify.Rename, Layout},
		{"its namesake moved", steps{func(t *Tracker) { t.Watch(path + "2") }}, fsnotify.Rename, Nothing},
	} {
		t.Run(tc.name, func(t *testing.T) {
			tracker, _ := listening(t)
			write(t, path, "")
			for _, step := range tc.asked {
				step(tracker)
			}
			write(t, path, "abc")
			if got := tracker.Apply(fsnotify.Event{Name: path, Op: tc.op}); got != tc.want {
				t.Errorf("Apply = %d, want %d", got, tc.want)
			}
			if stamp, err := tracker.Stat(path); stamp.Size != 3 {
				t.Errorf("stale stamp %+v, %v", stamp, err)
			}
		})
	}
}

// A lost event makes this hang until the test binary's timeout.
func TestEventsAloneKeepTheTrackerCurrent(t *testing.T) {
	top := filepath.Join(t.TempDir(), "2027")
	tracker, events := listening(t)
	folder := filepath.Join(top, "01", "01")
	path := filepath.Join(folder, "log")
	await := func(size int64, want ...string) {
		for {
			tracker.Watch(folder)
			names, _ := tracker.List(folder)
			if stamp, _ := tracker.Stat(path); stamp.Size == size && slices.Equal(names, want) {
				return
			}
			for tracker.Apply(<-events) == Nothing {
				t.Log("an event that is no news")
			}
		}
	}
	for range 2 { // the second time, in folders that were made again
		await(0)
		write(t, path, "a")
		await(1, "log")
		write(t, path, "abc")
		await(3, "log")
		err := os.RemoveAll(top)
		if err != nil && runtime.GOOS == "windows" {
			t.Skipf("under Wine, as on FAT, a deleted folder stays while it is watched: %v", err)
		}
		must(t, err)
	}
}

func TestSweepDropsWhatIsNoLongerAskedFor(t *testing.T) {
	kept, dropped := t.TempDir(), t.TempDir()
	tracker, _ := listening(t)
	tracker.Watch(dropped)
	for _, want := range [][]string{{kept, dropped}, {kept}} {
		tracker.Watch(kept)
		must(t, tracker.Sweep())
		if got := slices.Sorted(slices.Values(tracker.watches.watcher.WatchList())); !slices.Equal(got, want) {
			t.Errorf("watching %q, want %q", got, want)
		}
	}
}
