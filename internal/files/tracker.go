// Package files tells which of the agents' files have changed, without reading them.
package files

import (
	"path/filepath"
	"slices"
)

// Tracker remembers the stamps and folder listings that were asked for, until
// an event or a poll says that they may have changed. It belongs to one goroutine.
type Tracker struct {
	stamps   map[string]*answer[Stamp]
	listings map[string]*answer[[]string]
	earlier  map[string]*answer[[]string] // the listings before the last Forget
	resolved map[string]string
	watches  *watches // nil until Listen
}

type answer[T any] struct {
	value T
	err   error
	quiet func() bool // whether a write to the file is no news; nil if it always is
	stale bool        // there was such a write
}

// NewTracker returns a tracker that knows nothing yet.
func NewTracker() *Tracker {
	return &Tracker{
		stamps: map[string]*answer[Stamp]{}, resolved: map[string]string{},
		listings: map[string]*answer[[]string]{}, earlier: map[string]*answer[[]string]{},
	}
}

// Stat returns a file's stamp.
func (t *Tracker) Stat(path string) (Stamp, error) {
	known := t.stamps[path]
	if known == nil || known.stale {
		known = new(answer[Stamp])
		known.value, known.err = Stat(path)
		t.stamps[path] = known
	}
	known.quiet = nil
	return known.value, known.err
}

// CanWait says that writes to a file are no news, as another source will
// tell of any change of state first. It holds until the next Stat of that file.
func (t *Tracker) CanWait(path string) { t.CanWaitWhile(path, func() bool { return true }) }

// CanWaitWhile is CanWait for as long as quiet, which is asked after each write, says so.
func (t *Tracker) CanWaitWhile(path string, quiet func() bool) {
	if known := t.stamps[path]; known != nil {
		known.quiet = quiet
	}
}

// Exists reports whether path can be reached.
func (t *Tracker) Exists(path string) bool {
	_, err := t.Stat(path)
	return err == nil
}

// Resolve returns a folder's path without symbolic links, so that two ways to
// one folder compare equal.
func (t *Tracker) Resolve(folder string) string {
	target, known := t.resolved[folder]
	if !known {
		var err error
		if target, err = filepath.EvalSymlinks(folder); err != nil {
			target = filepath.Clean(folder)
		}
		t.resolved[folder] = target
	}
	return target
}

// List returns the sorted names in a folder. A folder that is not there is
// empty, and one that cannot be read is as it was before the last Forget, along
// with the error. The caller must not change the result.
func (t *Tracker) List(folder string) ([]string, error) {
	known := t.listings[folder]
	if known == nil {
		known = new(answer[[]string])
		known.value, known.err = list(folder)
		if before := t.earlier[folder]; known.err != nil && before != nil {
			known.value = before.value
		}
		t.listings[folder] = known
	}
	return known.value, known.err
}

func list(folder string) ([]string, error) {
	entries, err := ReadDir(folder)
	if Missing(err) {
		return nil, nil
	}
	names := slices.Grow([]string(nil), len(entries))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

// Forget makes every later question go to the disk again. It is the safety net
// for changes that raise no event.
func (t *Tracker) Forget() {
	clear(t.stamps)
	clear(t.earlier)
	t.listings, t.earlier = t.earlier, t.listings
	clear(t.resolved)
}
