package bus

import (
	"errors"
	"fmt"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/fleet"
)

const (
	// maxValue is the most that one key holds: a prompt at its longest, with room for its escapes.
	maxValue = 512 << 10
	maxRows  = 2000
	maxID    = 1 << 10
)

// head is what a host says of itself. A row counts only while the head lists it, so a
// host moves from one set of rows to the next in one step, and a crash leaves no ghost.
type head struct {
	Protocol int
	Sent     time.Time
	Run      string // tells this process from all others that have had the host's name
	Allows   fleet.Access
	Rows     []string
	Left     bool // it has stopped publishing, on purpose
}

// row holds either a session, or the rest of a board.
type row struct {
	Session *board.Session
	Rest    *fleet.Rest
}

// markReadOnly tells a board whether to offer actions on what the row holds.
func (r row) markReadOnly(readOnly bool) {
	if r.Session != nil {
		r.Session.ReadOnly = readOnly
	}
	if r.Rest != nil {
		for i := range r.Rest.Leftovers {
			r.Rest.Leftovers[i].ReadOnly = readOnly
		}
	}
}

// encode leaves the lists out of a row that is too large with them.
func (r row) encode(limit int) ([]byte, error) {
	if data, err := fleet.Encode(r); err == nil && len(data) <= limit {
		return data, nil
	}
	if r.Session != nil {
		s := *r.Session
		s.Processes, s.Subagents, s.Evidence = nil, nil, nil
		r.Session = &s
	} else {
		rest := *r.Rest
		rest.Leftovers, rest.Limits, rest.Problems = nil, nil, []board.Problem{{Source: Source, Message: "its leftovers are too many to publish"}}
		r.Rest = &rest
	}
	return fleet.Encode(r)
}

// forbidden says why a host that allows so much does not take a request, or is nil.
func forbidden(r *fleet.Request, allows fleet.Access) error {
	switch needs := r.Access(); {
	case needs <= allows:
		return nil
	case needs == fleet.Acts:
		return &control.RefusedError{Reason: "it accepts no actions, as fleet.accept_actions is not set there"}
	case r.Op == fleet.OpFind:
		return fmt.Errorf("%w among its live ones, which are all that it shares", board.ErrNoSession)
	}
	return errors.New("it shares no text, as fleet.share_text is not set there")
}
