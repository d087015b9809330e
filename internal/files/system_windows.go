package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/windows"
)

// Stat returns the stamp of a file. Only a handle tells a file's index.
func Stat(path string) (Stamp, error) {
	file, err := open(path, windows.FILE_READ_ATTRIBUTES)
	if err != nil {
		return Stamp{}, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return Stamp{}, err
	}
	return stampOf(fileID(file, info), info), nil
}

func fileID(file *os.File, _ fs.FileInfo) uint64 {
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info) != nil {
		return 0
	}
	return uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)
}

func openShared(path string) (*os.File, error) {
	var file *os.File
	// A file cannot be opened in the instant in which it is replaced.
	err := retry(3, func() (err error) {
		file, err = open(path, windows.GENERIC_READ)
		return err
	})
	return file, err
}

// open lets others write, rename and delete the file meanwhile. os.Open allows only the first.
func open(path string, access uint32) (*os.File, error) {
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	handle, err := windows.CreateFile(name, access, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if errors.Is(err, windows.ERROR_INVALID_NAME) { // no file can have it
		err = windows.ERROR_FILE_NOT_FOUND
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// ReadDir is os.ReadDir, but lets others rename or delete the folder meanwhile.
func ReadDir(folder string) ([]os.DirEntry, error) {
	file, err := open(folder, windows.GENERIC_READ)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	entries, err := file.ReadDir(-1)
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// Rename is os.Rename, but also replaces a file that is being read. It waits
// about a second for a program that allows no such thing, as a virus scanner may.
func Rename(from, to string) error {
	rename := func() error { return os.Rename(from, to) }
	if folder := filepath.Dir(from); folder == filepath.Dir(to) {
		// Only a Root asks for the POSIX way of renaming.
		if root, err := os.OpenRoot(folder); err == nil {
			defer func() { _ = root.Close() }()
			rename = func() error { return root.Rename(filepath.Base(from), filepath.Base(to)) }
		}
	}
	return retry(60, rename)
}

// retry tries again, after pauses that grow, while another program is in the way.
func retry(times int, try func() error) error {
	const longestPause = 20
	for tries := 1; ; tries++ {
		err := try()
		if tries > times || !errors.Is(err, windows.ERROR_ACCESS_DENIED) && !errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
			return err
		}
		time.Sleep(time.Duration(min(tries, longestPause)) * time.Millisecond)
	}
}

// Fold returns a path in the form in which the system compares it: in lower case, with backslashes.
func Fold(path string) string {
	return strings.ToLower(filepath.FromSlash(strings.TrimPrefix(path, `\\?\`)))
}
