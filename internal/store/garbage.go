package store

import (
	"errors"
	"io/fs"
	"os"
)

// Garbage is something that flocktop keeps and no longer needs.
type Garbage struct {
	Path   string
	Reason string // what it is and why it can go: "the events of a session that ended 9d ago"
	// Remove takes an entry out of the file at Path. If it is nil, the whole file goes.
	Remove func() error
}

// Discard removes it. A file that another flocktop has just removed is no failure.
func (g Garbage) Discard() error {
	if g.Remove != nil {
		return g.Remove()
	}
	if err := os.Remove(g.Path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
