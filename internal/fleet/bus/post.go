package bus

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/flocktop/flocktop/internal/fleet"
	"github.com/flocktop/flocktop/internal/store"
)

// post is a folder in which a user's watchers agree on which of them publishes.
type post string

// Holder is the process that has the post.
type Holder struct {
	PID     int          `json:"pid"`
	Allows  fleet.Access `json:"allows"`  // by the settings that it started with
	Problem string       `json:"problem"` // why it is not publishing
}

// Shares says what it gives away.
func (h Holder) Shares() string {
	switch h.Allows {
	case fleet.ReadsFigures:
		return "with no text and no actions"
	case fleet.ReadsText:
		return "with text, and no actions"
	}
	return "with text and actions"
}

func postIn(stateDir string) post { return post(filepath.Join(stateDir, "fleet")) }

func (p post) lockPath() string { return filepath.Join(string(p), "lock") }

func (p post) holder() store.Record[Holder] {
	return store.Record[Holder](filepath.Join(string(p), "publisher.json"))
}

// take waits for the post. On a read-only disk it does not: the server then keeps two publishers apart.
func (p post) take(ctx context.Context, retry time.Duration) (release func()) {
	_ = os.MkdirAll(string(p), 0o700)
	lock := flock.New(p.lockPath())
	_, _ = lock.TryLockContext(ctx, retry)
	return func() { _ = lock.Unlock() }
}

func (p post) record(allows fleet.Access, problem string) {
	_ = p.holder().Write(Holder{PID: os.Getpid(), Allows: allows, Problem: problem}) // only doctor reads it
}

// WhoPublishes returns the holder of the post, if there is one. It creates nothing.
func WhoPublishes(stateDir string) (holder Holder, held bool) {
	p := postIn(stateDir)
	if !store.Locked(p.lockPath()) {
		return Holder{}, false
	}
	holder, _ = p.holder().Read() // a holder without a name still holds
	return holder, true
}
