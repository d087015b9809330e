package board

import (
	"cmp"
	"slices"
	"time"
)

// State says what a session is doing. The set is closed.
type State string

// The states, most urgent first.
const (
	Waiting State = "waiting" // it cannot go on without the user
	Working State = "working" // a turn, or a subagent of it, is under way
	Idle    State = "idle"    // alive, and the turn is over
	Unknown State = "unknown" // alive, and nothing readable tells more
	Ended   State = "ended"   // its process is gone, or has moved on
)

// States lists every state, most urgent first.
func States() []State { return []State{Waiting, Working, Idle, Unknown, Ended} }

// Reason refines a State. The set may grow.
type Reason string

// Why a session waits.
const (
	Permission Reason = "permission"
	Question   Reason = "question"
	Plan       Reason = "plan"
	Dialog     Reason = "dialog" // trust, resume or another start-up dialog
	Error      Reason = "error"  // an API failure or a usage limit
)

// What a session works on.
const (
	Model      Reason = "model"
	Tool       Reason = "tool"
	Subagents  Reason = "subagents"
	Retry      Reason = "retry"
	Compacting Reason = "compacting"
)

// How an idle session's turn ended.
const (
	Done        Reason = "done"
	Asked       Reason = "asked" // its last line is a question
	Interrupted Reason = "interrupted"
	Background  Reason = "background" // a background task still runs
	Suspended   Reason = "suspended"
)

// How a session ended.
const (
	Exited   Reason = "exited"
	Crashed  Reason = "crashed"
	Replaced Reason = "replaced" // its process went on with another session
)

// Compare orders sessions by urgency: waits (longest first), then unseen
// results, then by state with the most recent change first. Stale rows follow the live ones.
func Compare(a, b *Session) int {
	if byUrgency := cmp.Compare(a.urgency(), b.urgency()); byUrgency != 0 {
		return byUrgency
	}
	bySince := b.Since.Compare(a.Since)
	if a.State == Waiting {
		bySince = -bySince
	}
	if bySince != 0 {
		return bySince
	}
	return cmp.Compare(a.ID, b.ID)
}

func (s *Session) urgency() int {
	if s.Stale && s.State != Ended {
		return 2*slices.Index(States(), Ended) - 1
	}
	if s.Unseen && s.State != Waiting {
		return 1
	}
	return 2 * slices.Index(States(), s.State)
}

// DormantAfter is how long a session must be idle to be pointed out.
const DormantAfter = 24 * time.Hour

// Hideable reports whether the user may hide the session. A dialog always shows, but an error may have no cure for hours.
func (s *Session) Hideable() bool { return s.State != Waiting || s.Reason == Error }

// NeedsUser reports whether the session is known to wait now, and so is one to go to or answer.
func (s *Session) NeedsUser() bool { return s.State == Waiting && !s.Stale && !s.Hidden }

// Failed reports whether the session's last turn, or its process, ended in a failure.
func (s *Session) Failed() bool { return s.Reason == Error || s.Reason == Crashed }
