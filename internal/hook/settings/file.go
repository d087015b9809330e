package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/flocktop/flocktop/internal/files"
)

// file is a settings file as it was read.
type file struct {
	target string // its path without symbolic links
	exists bool
	data   []byte
	mode   fs.FileMode
}

func readFile(path string) (*file, error) {
	f := &file{target: follow(path), mode: 0o600}
	info, err := os.Stat(f.target)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	if err != nil {
		return nil, err
	}
	f.exists, f.mode = true, info.Mode().Perm()
	f.data, err = files.Read(f.target)
	return f, err
}

// follow resolves symbolic links, also one whose target is not there yet.
func follow(path string) string {
	const maxLinks = 40
	for range maxLinks {
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(folder, filepath.Base(path))
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			next = filepath.Join(filepath.Dir(path), next)
		}
		path = next
	}
	return path
}

func (f *file) writable() error {
	if f.mode&0o200 == 0 {
		return errors.New("it is read-only")
	}
	return nil
}

// unchanged is checked just before a write, as the agent edits its settings too.
func (f *file) unchanged() error {
	now, err := readFile(f.target)
	if err == nil && (now.exists != f.exists || !bytes.Equal(now.data, f.data)) {
		return errors.New("another program changed it just now; try again")
	}
	return err
}

func (f *file) replace(data []byte) error { return write(f.target, data, f.mode, f.unchanged) }

func (f *file) delete() error {
	if err := f.unchanged(); err != nil {
		return err
	}
	return os.Remove(f.target)
}

// write puts a whole file in place in one step, unless lastCheck objects.
func write(path string, data []byte, mode fs.FileMode, lastCheck func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(data)
	if err = errors.Join(err, temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err == nil {
		err = lastCheck()
	}
	if err != nil {
		return err
	}
	return files.Rename(temporary.Name(), path)
}
