// Package control is the only part of flocktop that acts on a session.
//
// A board is a moment old, so each action begins with a look of its own, and
// ends with another.
package control

import (
	"errors"
	"fmt"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/terminal"
)

// Local acts on this machine's sessions. Any goroutine may use it.
type Local struct {
	// Open returns a monitor for the length of one action.
	Open      func() (*monitor.Monitor, error)
	Agents    func() []agent.Agent
	Home      string // the user's
	Terminals []terminal.Host
	Marks     store.MarksFile
	StateDir  string
	Settings  config.Config
	Getenv    func(string) string
	// Observed reports whether a board or watcher is keeping the journal now.
	Observed func() bool
	// OwnTerminal means that the caller has a terminal in which it will run Arrival.Attach.
	OwnTerminal bool
	Now         func() time.Time
	// Program returns flocktop's own executable. Without it, Spending works in this process.
	Program func() (string, error)
}

// RefusedError means that an action was not certain to be safe, so nothing was sent.
type RefusedError struct {
	Reason string
	Stale  bool // the prompt that it was meant for has closed
}

func (e *RefusedError) Error() string { return "nothing was sent: " + e.Reason }

// ErrTimedOut means that what was waited for did not happen in time.
var ErrTimedOut = errors.New("timed out")

// errElsewhere is a last guard: another host's pids and commands mean something else here.
var errElsewhere error = &RefusedError{Reason: "it is on another host"}

func refuse(format string, args ...any) error {
	return &RefusedError{Reason: fmt.Sprintf(format, args...)}
}
