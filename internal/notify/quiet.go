package notify

import (
	"time"

	"github.com/flocktop/flocktop/internal/store"
)

// Quiet is the user's wish to be left alone.
type Quiet struct {
	On    bool      `json:"on"`
	Until time.Time `json:"until"` // zero for no end
}

func (f folder) quiet() store.Record[Quiet] { return store.Record[Quiet](f.path("quiet.json")) }

// QuietAt returns the quiet that is in force. One that cannot be read holds nothing.
func QuietAt(stateDir string, now time.Time) (Quiet, error) {
	q, err := folderIn(stateDir).quiet().Read()
	if !q.On || !q.Until.IsZero() && !now.Before(q.Until) {
		return Quiet{}, err
	}
	return q, nil
}

// SetQuiet begins or ends a quiet, for every board and watcher.
func SetQuiet(stateDir string, q Quiet) error { return folderIn(stateDir).quiet().Write(q) }
