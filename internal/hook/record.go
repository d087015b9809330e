// Package hook takes the events that agents and other tools report, and
// installs the hooks that report them.
//
//	payload ─► event ─► Record, one file a session ─► monitor
//
// A hook only records. The monitor weighs a Record against all else it knows.
package hook

import (
	"fmt"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// recordFormat goes up only when older versions could no longer read or continue a Record.
const recordFormat = 1

// How long a hook's word holds when nothing follows it. No agent tells of every
// change: an Esc or a crash may be silent.
const (
	workLasts = 30 * time.Minute
	restLasts = 24 * time.Hour
	// A session whose process is not known ends after this much silence.
	untracedLasts = 6 * time.Hour
)

// Record is what a session's events add up to. Its text is masked.
type Record struct {
	Format  int    `json:"format"`
	Agent   string `json:"agent"`
	Session string `json:"session"`

	Events    int       `json:"events"` // how many there were
	Event     string    `json:"event"`  // the last that told the state
	At        time.Time `json:"at"`     // when that came
	StartedAt time.Time `json:"started_at"`

	State    board.State  `json:"state"`
	Reason   board.Reason `json:"reason,omitzero"`
	Since    time.Time    `json:"since"`
	Finished time.Time    `json:"finished,omitzero"`
	Action   string       `json:"action,omitzero"` // while it waits, what it asks
	// Asked is the call that is about to run. That is no wait yet, and the event
	// that makes it one does not repeat the call.
	Asked   string    `json:"asked,omitzero"`
	AskedAt time.Time `json:"asked_at,omitzero"`

	Cwd        string `json:"cwd,omitzero"`
	Transcript string `json:"transcript,omitzero"`
	Model      string `json:"model,omitzero"`
	TTY        string `json:"tty,omitzero"`

	// Senders are the processes that may be the tool, the likeliest first.
	Senders   []Process `json:"senders,omitempty"`
	Namespace string    `json:"namespace,omitzero"` // of their pids
	Machine   string    `json:"machine,omitzero"`

	// Calls are the open tool calls of an agent whose hook can answer.
	Calls []Call `json:"calls,omitempty"`
}

// Process is a proc.ID on disk.
type Process struct {
	PID   int    `json:"pid"`
	Start uint64 `json:"start"`
}

// Call is a tool call between its PreToolUse and its PostToolUse.
type Call struct {
	ID     string `json:"id"`
	Tool   string `json:"tool"`
	Digest string `json:"digest"`
	Asked  bool   `json:"asked,omitzero"` // it has had its PermissionRequest
	// Holder is the hook that waits for an answer to give to Owner.
	Holder Process `json:"holder,omitzero"`
	Owner  Process `json:"owner,omitzero"`
	// Asks is kept only while there is a Holder, for a board that finds the call in no transcript.
	Asks agent.Description `json:"asks,omitzero"`
}

// ID is the session's id on the board.
func (r *Record) ID() string { return r.Agent + ":" + r.Session }

// Signal is the record's word on the state.
func (r *Record) Signal(now time.Time) agent.Signal {
	s := agent.Signal{
		Source: "hook", Trust: agent.Hooked, Saw: "the last event was " + r.Event,
		State: r.State, Reason: r.Reason, Since: r.Since,
	}
	lasts := restLasts
	if r.State == board.Working {
		lasts = workLasts
	}
	switch {
	case r.State == board.Ended:
	case now.Sub(r.At) > lasts:
		s.State, s.Reason, s.Since, s.Saw = board.Unknown, "", r.At, s.Saw+", too long ago to go by"
	case r.State == board.Waiting:
		s.Prompt = &board.Prompt{ID: fmt.Sprint(r.Since.UnixNano()), Text: r.Action}
	}
	return s
}

// Traced reports whether the record names processes that this domain can look up.
func (r *Record) Traced(here proc.Domain) bool {
	return len(r.Senders) > 0 && here == proc.Domain{Machine: r.Machine, Namespace: r.Namespace}
}

// Over says why the session has ended, or "" if it may be alive.
func (r *Record) Over(now time.Time, here proc.Domain, alive func(proc.ID) bool) string {
	if r.State == board.Ended {
		return "it reported its end"
	}
	if !r.Traced(here) {
		if now.Sub(r.At) > untracedLasts {
			return "its process is not known, and it has long been silent"
		}
		return ""
	}
	for _, sender := range r.Senders {
		if alive(proc.ID(sender)) {
			return ""
		}
	}
	return "its process is gone"
}
