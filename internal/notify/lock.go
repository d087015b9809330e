package notify

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
)

// lockPatience bounds the wait for what others hold only for an instant.
const lockPatience = 250 * time.Millisecond

// Holder is the process that sends the alerts.
type Holder struct {
	PID       int       `json:"pid"`
	Command   string    `json:"command"` // "board" or "watch"
	Since     time.Time `json:"since"`
	StandIn   bool      `json:"stand_in"` // it runs only for want of a board or watcher of the user's own
	Suspended bool      `json:"-"`
}

// yieldsTo reports whether a claimant may take the lock from its holder.
func (h Holder) yieldsTo(claimant Holder) bool { return h.Suspended || h.StandIn && !claimant.StandIn }

// folder is apart from the rest of the state, whose every change wakes each monitor.
type folder string

func folderIn(stateDir string) folder { return folder(filepath.Join(stateDir, "alerts")) }

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) lockPath() string { return f.path("lock") }

func (f folder) holder() store.Record[Holder] { return store.Record[Holder](f.path("holder.json")) }

// Running reports whether a board or watcher is sending alerts. One that is suspended is not.
func Running(stateDir string) bool {
	holder, held := WhoHolds(stateDir)
	return held && !holder.Suspended
}

// WhoHolds returns the holder of the lock, if there is one. It creates nothing.
func WhoHolds(stateDir string) (Holder, bool) { return folderIn(stateDir).whoHolds() }

func (f folder) whoHolds() (Holder, bool) {
	if !store.Locked(f.lockPath()) {
		return Holder{}, false
	}
	holder, _ := f.holder().Read() // a holder without a name still holds
	holder.Suspended = holder.PID > 0 && proc.Suspended(holder.PID)
	return holder, true
}

// lock makes one process of many the sender.
type lock struct {
	folder folder
	post   *store.Post
	// awaited is the file of another holder, whose end a goroutine is waiting for.
	awaited os.FileInfo
	freed   chan struct{}
	// relieves means that another holder was seen at work, so the board has been watched without a break.
	relieves bool
}

func (l *lock) held() bool { return l.post.Held() }

// take gets the lock, if it is free or its holder yields.
func (l *lock) take(as Holder) (bool, error) {
	holder, held := l.folder.whoHolds()
	if l.relieves = l.relieves || held && !holder.Suspended; held && !holder.yieldsTo(as) {
		return false, nil
	}
	if err := os.MkdirAll(string(l.folder), 0o700); err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	// One claimant at a time, or the second would replace the file of the first.
	// If the first was itself suspended just here, go on without it.
	turn := flock.New(l.folder.path("claim"))
	if _, err := turn.TryLockContext(ctx, time.Millisecond); err != nil && ctx.Err() == nil {
		return false, err
	}
	defer func() { _ = turn.Unlock() }()
	return l.claim(as)
}

func (l *lock) claim(as Holder) (bool, error) {
	// Windows cannot remove an open file, and there the holder stays.
	holder, held := l.folder.whoHolds()
	if free := !held || holder.yieldsTo(as) && os.Remove(l.folder.lockPath()) == nil; !free {
		return false, nil
	}
	var err error
	if l.post, err = store.TakePost(l.folder.lockPath()); l.post == nil {
		return false, err
	}
	if l.folder.holder().Write(as) != nil {
		_ = os.Remove(string(l.folder.holder())) // no name is better than the last holder's
	}
	return true, nil
}

func (l *lock) release() { l.post.Release() }

// await sends on freed when the present holder lets go. It sleeps in the kernel until then.
func (l *lock) await(ctx context.Context) {
	inode, err := os.Stat(l.folder.lockPath())
	if err != nil || l.awaited != nil && os.SameFile(inode, l.awaited) {
		return
	}
	l.awaited = inode
	go func() {
		probe := flock.New(l.folder.lockPath(), flock.SetFlag(os.O_RDONLY))
		if probe.RLock() != nil {
			return
		}
		_ = probe.Unlock()
		select {
		case l.freed <- struct{}{}:
		case <-ctx.Done():
		}
	}()
}
