package store

import (
	"os"

	"github.com/gofrs/flock"
)

// Locked reports whether a process holds a lock file. It creates nothing, and shares the lock for an instant.
func Locked(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryRLock()
	_ = probe.Unlock()
	return !free && err == nil
}
