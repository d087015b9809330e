package board

import (
	"slices"
)

// Leftover is a tree of processes that a dead session left running.
type Leftover struct {
	Host    string
	Agent   string
	Session string // the id of the session that started it
	Title   string // that session's
	Cwd     string

	Reason   Abandonment
	Evidence string
	// Doubt is why it may still be wanted. Only one with none is certain.
	Doubt string
	Kept  bool // the user has said to keep it
	// Stale and ReadOnly are as for a session.
	Stale, ReadOnly bool

	Processes []Process // its root first, and parents before their children
}

// Abandonment is why a process is a leftover. The set may grow.
type Abandonment string

// The reasons.
const (
	SessionEnded    Abandonment = "session-ended"
	NoLiveSession   Abandonment = "no-live-session"
	WorktreeDeleted Abandonment = "worktree-deleted"
)

// Root is the process at the top of the tree.
func (l *Leftover) Root() *Process { return &l.Processes[0] }

// Certain reports whether it may be ended along with all the others.
func (l *Leftover) Certain() bool { return l.Doubt == "" && !l.Kept }

// Offered returns the leftovers that the user has not said to keep. It is nil if they could not be looked for.
func (b *Board) Offered() []Leftover {
	return slices.DeleteFunc(slices.Clone(b.Leftovers), func(l Leftover) bool { return l.Kept })
}
