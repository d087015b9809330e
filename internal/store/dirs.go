// Package store keeps flocktop's own files: the state, which the user would
// miss, and the cache, which can always be rebuilt.
package store

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/flocktop/flocktop/internal/files"
)

// Dirs are flocktop's folders.
type Dirs struct {
	Config, State, Cache string
}

// Locate follows the XDG base directory rules, on every system.
func Locate(home string, getenv func(string) string) Dirs {
	base := func(variable string, fallback ...string) string {
		if folder := getenv(variable); filepath.IsAbs(folder) {
			return filepath.Join(folder, "flocktop")
		}
		return filepath.Join(home, filepath.Join(fallback...), "flocktop")
	}
	return Dirs{
		Config: base("XDG_CONFIG_HOME", ".config"),
		State:  base("XDG_STATE_HOME", ".local", "state"),
		Cache:  base("XDG_CACHE_HOME", ".cache"),
	}
}

// replace writes a private file in one step: a reader sees the old or the new.
// A durable one also survives a power cut.
func replace(path string, data []byte, durable bool) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(folder, "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil && durable {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = files.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// Writable reports why files cannot be kept in a folder, or nil.
func Writable(folder string) error {
	probe := filepath.Join(folder, ".probe")
	if err := replace(probe, []byte("flocktop\n"), false); err != nil {
		return err
	}
	_ = os.Remove(probe) // another flocktop may have been quicker
	return nil
}
