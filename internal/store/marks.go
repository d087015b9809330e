package store

import (
	"fmt"
	"maps"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/files"
)

const (
	// marksFormat goes up only when older versions could no longer edit the file safely.
	marksFormat = 1
	// seenFor is how long a look at a session, or its stop, is remembered.
	seenFor = 90 * 24 * time.Hour
)

// Marks is what the user has done to sessions in flocktop.
type Marks struct {
	Format int                  `json:"format"`
	Seen   map[string]time.Time `json:"seen"`             // when each session was last looked at
	Hidden map[string]time.Time `json:"hidden,omitempty"` // when each session was hidden
	// Stopped is when each session was asked to end.
	Stopped map[string]time.Time `json:"stopped,omitempty"`
	Kept    []keptSince          `json:"kept,omitempty"`
	Names   []Name               `json:"names,omitempty"`

	// Unknown keeps what a later version added.
	Unknown jsontext.Value `json:",embed"` //nolint:staticcheck // it does not know this option of JSON v2
}

// MarksFile is the path of the marks. Many processes may use it at once.
type MarksFile string

// MarksIn returns the marks file of a state folder.
func MarksIn(stateDir string) MarksFile { return MarksFile(filepath.Join(stateDir, "marks.json")) }

// Read returns the marks; none if there is no file yet.
func (f MarksFile) Read() (Marks, error) {
	marks := Marks{Format: marksFormat, Seen: map[string]time.Time{}}
	data, err := files.Read(string(f))
	if files.Missing(err) {
		return marks, nil
	}
	if err != nil {
		return Marks{}, err
	}
	// The format is read first, as a later one may give the other keys another shape.
	var head struct {
		Format int `json:"format"`
	}
	if json.Unmarshal(data, &head) == nil && head.Format > marksFormat {
		return Marks{}, fmt.Errorf("%s has format %d, and this flocktop knows format %d: upgrade it", f, head.Format, marksFormat)
	}
	if err = json.Unmarshal(data, &marks); err == nil && marks.Format != marksFormat {
		err = fmt.Errorf("there is no format %d", marks.Format)
	}
	if err != nil {
		return Marks{}, fmt.Errorf("%s is damaged; mend or delete it: %w", f, err)
	}
	return marks, nil
}

// See records that the user looked at a session. A file that cannot be read is left alone.
func (f MarksFile) See(id string, now time.Time) error {
	return f.update(func(marks *Marks) { noteTime(&marks.Seen, id, now) })
}

// Stop records that the user asked a session to end.
func (f MarksFile) Stop(id string, now time.Time) error {
	return f.update(func(marks *Marks) { noteTime(&marks.Stopped, id, now) })
}

func noteTime(times *map[string]time.Time, id string, now time.Time) {
	maps.DeleteFunc(*times, func(_ string, at time.Time) bool { return now.Sub(at) > seenFor })
	if *times == nil {
		*times = map[string]time.Time{}
	}
	(*times)[id] = now.UTC()
}

// Hide records that the user hid a session.
func (f MarksFile) Hide(id string, now time.Time) error {
	return f.update(func(marks *Marks) {
		if marks.Hidden == nil {
			marks.Hidden = map[string]time.Time{}
		}
		marks.Hidden[id] = now.UTC()
	})
}

// Unhide forgets that a session was hidden.
func (f MarksFile) Unhide(id string) error {
	return f.update(func(marks *Marks) { delete(marks.Hidden, id) })
}

func (f MarksFile) update(change func(*Marks)) error {
	lock, err := lockFile(string(f)+".lock", lockPatience)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()

	marks, err := f.Read()
	if err != nil {
		return err
	}
	change(&marks)
	data, err := json.Marshal(marks, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return replace(string(f), append(data, '\n'), true)
}
