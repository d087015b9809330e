package store

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestLocate(t *testing.T) {
	home, other := t.TempDir(), t.TempDir()
	env := map[string]string{"XDG_CONFIG_HOME": other, "XDG_CACHE_HOME": "relative"}
	want := Dirs{filepath.Join(other, "flocktop"), filepath.Join(home, ".local/state/flocktop"), filepath.Join(home, ".cache/flocktop")}
	if got := Locate(home, func(name string) string { return env[name] }); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCache(t *testing.T) {
	saved := map[string]int64{"offset": 1<<53 + 1}
	for _, tc := range []struct {
		name, build     string
		change          func(string) string
		loaded, damaged bool
	}{
		{"round trip", "one", strings.Clone, true, false},
		{"other build", "two", strings.Clone, false, false},
		{"emptied", "one", func(string) string { return "" }, false, true},
		{"cut", "one", func(s string) string { return s[:len(s)-1] }, false, true},
		{"still readable", "one", func(s string) string { return strings.Replace(s, "offset", "offend", 1) }, false, true},
	} {
		t.Run(tc.name, func(t *testing.T) {
			folder := filepath.Join(t.TempDir(), "cache")
			path, cache := filepath.Join(folder, "x"), NewCache(folder, "one")
			var got map[string]int64
			must(t, cache.Load("x", &got))
			must(t, cache.Save("x", &saved))
			must(t, os.WriteFile(path, []byte(tc.change(content(t, path))), 0o600))

			cache.build = tc.build
			if err := cache.Load("x", &got); (err != nil) != tc.damaged || (got != nil) != tc.loaded {
				t.Errorf("loaded %v, %v", got, err)
			}
			must(t, cache.Save("x", &saved))
			got = nil
			if err := NewCache(folder, tc.build).Load("x", &got); err != nil || !maps.Equal(got, saved) {
				t.Errorf("after saving again: %v, %v", got, err)
			}
		})
	}
}

func TestCacheWritesOnlyChangesAndInPrivate(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "cache")
	path, cache := filepath.Join(folder, "x"), NewCache(folder, "one")
	must(t, cache.Save("x", new(1)))
	for _, name := range []string{folder, path} {
		if info, err := os.Stat(name); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v", name, err)
		}
	}
	must(t, os.Remove(path))
	for i, value := range []int{1, 2} {
		must(t, cache.Save("x", &value))
		if entries, _ := os.ReadDir(folder); len(entries) != i {
			t.Errorf("after saving %d the folder holds %v", value, entries)
		}
	}
}

var now = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)

func TestConcurrentWritersLoseNoMark(t *testing.T) {
	const writers = 16
	file := MarksIn(filepath.Join(t.TempDir(), "state"))
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			err := context.DeadlineExceeded
			for errors.Is(err, context.DeadlineExceeded) { // a slow disk can outlast lockPatience
				err = file.See(strconv.Itoa(i), now)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if marks, err := file.Read(); err != nil || len(marks.Seen) != writers {
		t.Errorf("%d marks of %d, %v", len(marks.Seen), writers, err)
	}
}

func TestSeeDropsOldMarksAndKeepsUnknownKeys(t *testing.T) {
	file := MarksIn(t.TempDir())
	must(t, os.WriteFile(string(file),
		[]byte(`{"format":1,"seen":{"old":"2026-01-01T00:00:00Z","recent":"2026-05-01T00:00:00Z"},"pins":{"a":"kept"}}`), 0o600))
	must(t, file.See("new", now))
	marks, err := file.Read()
	must(t, err)
	if !slices.Equal(slices.Sorted(maps.Keys(marks.Seen)), []string{"new", "recent"}) || !marks.Seen["new"].Equal(now) ||
		!strings.Contains(string(marks.Unknown), `"kept"`) {
		t.Errorf("the file holds %s", content(t, string(file)))
	}
}

func TestUnreadableMarksAreLeftAlone(t *testing.T) {
	for before, want := range map[string]string{
		``:                           "damaged",
		`null`:                       "damaged",
		`{"format":1,"seen":{`:       "damaged",
		`{"format":1,"seen":["a"]}`:  "damaged",
		`{"format":2,"seen":{}}`:     "upgrade",
		`{"seen":["a"],"format": 2}`: "upgrade",
	} {
		file := MarksIn(t.TempDir())
		must(t, os.WriteFile(string(file), []byte(before), 0o600))
		if err := file.See("a", now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", before, err, want)
		}
		if after := content(t, string(file)); after != before {
			t.Errorf("%s became %s", before, after)
		}
	}
}
