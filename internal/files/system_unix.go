//go:build unix

package files

import (
	"io/fs"
	"os"
	"syscall"
)

// Stat returns the stamp of a file.
func Stat(path string) (Stamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}, err
	}
	return stampOf(fileID(nil, info), info), nil
}

func fileID(_ *os.File, info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino
	}
	return 0
}

func openShared(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// ReadDir is os.ReadDir.
func ReadDir(folder string) ([]os.DirEntry, error) { return os.ReadDir(folder) }

// Rename is os.Rename.
func Rename(from, to string) error { return os.Rename(from, to) }

// Fold returns a path in the form in which the system compares it.
func Fold(path string) string { return path }
