package bus

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"time"

	"github.com/flocktop/flocktop/internal/fleet"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
)

// Holder is the process that has the post.
type Holder struct {
	PID       int          `json:"pid"`
	Allows    fleet.Access `json:"allows"`  // by the settings that it started with
	Problem   string       `json:"problem"` // why it is not publishing
	Suspended bool         `json:"-"`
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

func lockIn(stateDir string) string { return filepath.Join(stateDir, "fleet", "lock") }

func holderIn(stateDir string) store.Record[Holder] {
	return store.Record[Holder](filepath.Join(stateDir, "fleet", "publisher.json"))
}

// WhoPublishes returns the holder of the post, if there is one. It creates nothing.
func WhoPublishes(stateDir string) (holder Holder, held bool) {
	if !store.Locked(lockIn(stateDir)) {
		return Holder{}, false
	}
	holder, _ = holderIn(stateDir).Read() // a holder without a name still holds
	holder.Suspended = holder.PID > 0 && proc.Suspended(holder.PID)
	return holder, true
}

// Identity returns this machine's fleet.Rest.Identity, which it makes when it is first asked. On a read-only disk there may be none.
func Identity(stateDir string) string {
	record := store.Record[string](filepath.Join(stateDir, "fleet", "identity.json"))
	identity, err := record.Read()
	if identity == "" && err == nil && record.Write(rand.Text()) == nil {
		identity, _ = record.Read() // another process may have written one too
	}
	return identity
}

// post is how a user's watchers agree on which of them publishes.
type post struct {
	stateDir string
	lock     *store.Post
	// lockless means that the disk is read-only. The server then keeps two publishers apart.
	lockless bool
}

// take waits until the post is free or its holder is suspended. It reports false if the context has ended.
func (p *post) take(ctx context.Context, retry time.Duration) bool {
	for ctx.Err() == nil {
		// Windows cannot remove an open file, and there the holder stays.
		if holder, held := WhoPublishes(p.stateDir); !held || holder.Suspended && os.Remove(lockIn(p.stateDir)) == nil {
			var err error
			p.lock, err = store.TakePost(lockIn(p.stateDir))
			if p.lockless = err != nil; p.held() {
				return true
			}
		}
		fleet.Sleep(ctx, retry)
	}
	return false
}

func (p *post) held() bool { return p.lockless || p.lock.Held() }

// record tells doctor, and the watchers that stand by, who has the post.
func (p *post) record(allows fleet.Access, problem string) {
	if p.held() {
		_ = holderIn(p.stateDir).Write(Holder{PID: os.Getpid(), Allows: allows, Problem: problem}) // publishing does not depend on it
	}
}
