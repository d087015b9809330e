package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// Garbage lists the marks from before a time whose sessions are not among those to keep.
func (f MarksFile) Garbage(before time.Time, keep []board.Session) ([]Garbage, error) {
	marks, err := f.Read()
	if err != nil {
		return nil, err
	}
	ids, named := map[string]bool{}, map[string]bool{}
	for i := range keep {
		ids[keep[i].ID], named[keep[i].Name] = true, true
	}
	var found []Garbage
	add := func(what, id string, remove func() error) {
		reason := fmt.Sprintf("%s of %s, which has not run since %s", what, id, before.Format(time.DateOnly))
		found = append(found, Garbage{Path: string(f), Reason: reason, Remove: remove})
	}
	for _, name := range marks.Names {
		if name.At.Before(before) && !ids[name.Session] && !named[name.Name] {
			bearer := cmp.Or(name.Session, fmt.Sprintf("pid %d", name.Process.PID))
			add(`the name "`+name.Name+`"`, bearer, func() error { return f.DropName(name) })
		}
	}
	for _, kind := range []struct {
		what string
		of   func(*Marks) map[string]time.Time
	}{
		{"the hidden mark", func(m *Marks) map[string]time.Time { return m.Hidden }},
		{"the seen mark", func(m *Marks) map[string]time.Time { return m.Seen }},
	} {
		times := kind.of(&marks)
		for _, id := range slices.Sorted(maps.Keys(times)) {
			if times[id].Before(before) && !ids[id] {
				add(kind.what, id, func() error {
					return f.update(func(m *Marks) {
						if kind.of(m)[id].Before(before) { // else it was marked again meanwhile
							delete(kind.of(m), id)
						}
					})
				})
			}
		}
	}
	return found, nil
}

// Unfinished lists the temporary files that a flocktop left when it was killed while writing.
func (d Dirs) Unfinished(now time.Time) ([]Garbage, error) {
	const longestWrite = time.Hour
	var (
		found    []Garbage
		failures []error
	)
	for _, root := range slices.Compact([]string{d.State, d.Cache}) {
		// The function keeps each failure, so that one bad folder does not end the walk.
		_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				failures = append(failures, fmt.Errorf("in %s: %w", root, err))
			}
			if err != nil || !entry.Type().IsRegular() || !isTemporary(entry.Name()) {
				return nil //nolint:nilerr // kept above
			}
			if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > longestWrite {
				found = append(found, Garbage{Path: filepath.Join(root, name), Reason: "a file that was never finished"})
			}
			return nil
		})
	}
	return found, errors.Join(failures...)
}

// isTemporary knows the names that replace gives: a dot, the file's name, a dot and digits.
func isTemporary(name string) bool {
	stem := strings.TrimRight(name, "0123456789")
	return stem != name && len(stem) > 2 && stem[0] == '.' && strings.HasSuffix(stem, ".")
}
