package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lockPatience bounds the wait for another flocktop, which may be suspended.
const lockPatience = time.Second

// lockFile waits for a lock, and makes its folder if there is none.
func lockFile(path string, patience time.Duration) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	if free, _ := lock.TryLock(); free { // which spares a hook the timers
		return lock, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return lock, nil
}

// LockFolder makes the writers of a folder take turns.
func LockFolder(folder string) (unlock func(), err error) {
	lock, err := lockFile(filepath.Join(folder, "lock"), 2*lockPatience)
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// Locked reports whether a process holds a lock file. It creates nothing, and shares the lock for an instant.
func Locked(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryRLock()
	_ = probe.Unlock()
	return !free && err == nil
}

// Post is a lock file that gives a job to one process of many, for as long as that runs. The system frees it when
// its holder dies. A holder that is suspended cannot let go, so another may remove the file and take a new one.
// The nil Post is not held.
type Post struct {
	file  *flock.Flock
	inode os.FileInfo
}

// TakePost returns nil if another process has it.
func TakePost(path string) (*Post, error) {
	const patience = 250 * time.Millisecond // as Locked shares it for an instant
	file, err := lockFile(path, patience)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	inode, err := file.Stat()
	if err != nil {
		_ = file.Unlock()
		return nil, err
	}
	return &Post{file, inode}, nil
}

// Held reports whether the post is still ours, and was not taken away while we were suspended.
func (p *Post) Held() bool {
	if p == nil || !p.file.Locked() {
		return false
	}
	if now, err := os.Stat(p.file.Path()); err == nil && os.SameFile(now, p.inode) {
		return true
	}
	p.Release()
	return false
}

// Release lets go of the post, if it is held.
func (p *Post) Release() {
	if p != nil {
		_ = p.file.Unlock()
	}
}
