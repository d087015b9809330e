// Package agent is the seam between flocktop and each coding agent, and the
// tools that their readers share.
//
// An agent's reader reports what it saw, as Observations with Signals. It does
// not decide a session's state: the monitor does, in the same way for all.
package agent

import (
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// Agent knows one coding agent. Its methods are called from one goroutine. If
// it is an io.Closer, it is closed when the monitor is.
type Agent interface {
	// Name is the value of a session's "agent" field.
	Name() string
	// Markers names the environment variables that it reads from processes.
	Markers() []string
	// Role is asked about every process, unless the agent is Clued, so it looks at the name first.
	Role(p *proc.Process) Role
	// Observe returns the live sessions.
	Observe(pass *Pass) []Observation
}

// Historian is an Agent that can list the sessions that are over.
type Historian interface {
	// Ended is called after Observe, and returns none of the sessions that may be alive.
	Ended(pass *Pass, query History) []Observation
}

// Rememberer is an Agent that keeps its read positions from one run to the next.
type Rememberer interface {
	// Memory points to what the cache should load and save: its exported fields, none of which is an interface.
	Memory() any
}

// Describer is an Agent that wraps its commands in a way that hides them.
type Describer interface {
	// Describe returns a child's command without the wrapping, or "".
	Describe(args []string) string
}

// Role is what a process is to an agent.
type Role int

// The roles.
const (
	Stranger Role = iota // not this agent's
	Session              // it runs or shows a session
	Helper               // the agent's own, but no session: a launcher, a subcommand
	Shared               // a daemon that serves many sessions and belongs to none
)

// Member is one of an agent's processes.
type Member struct {
	*proc.Process
	Role Role
}

// History selects ended sessions.
type History struct {
	Since time.Time            // last written at or after this
	Match func(id string) bool // given the agent's own id; nil takes all
}

// Wants reports whether a session's id is selected.
func (h History) Wants(id string) bool { return h.Match == nil || h.Match(id) }

// Observation is what an agent's reader saw of one session.
type Observation struct {
	// Session holds the facts from the agent's own records. ID is the agent's own
	// id, or empty. The monitor adds the state, terminal, project and processes.
	board.Session

	// Process is the agent in the user's terminal; nil if it is detached or ended.
	Process *proc.Process
	// Hosted means that the work goes on in another process, whatever becomes of Process.
	Hosted bool
	// Server is that process, if it serves other sessions too.
	Server *proc.Process
	// Roots are process trees that belong to the session without being below Process.
	Roots []*proc.Process
	// PrivatePorts means that Process listens for the agent's own ends, not the user's.
	PrivatePorts bool

	// OpenedAt is when the session was last loaded, for an agent whose marks name no process.
	OpenedAt time.Time
	// Successor is the id under which an ended session went on, with its processes.
	Successor string

	// HeardAt is its last sign of life, or a subagent's, where that can be later than LastActive.
	HeardAt time.Time
	// Finished is when its last turn ended, if that was in this run.
	Finished time.Time
	Signals  []Signal
	Handle   Handle
}

// Linked records how the session was tied to its process.
func (o *Observation) Linked(link board.Link, source, saw string) {
	o.Link = link
	o.Evidence = append(o.Evidence, board.Evidence{Topic: board.AboutProcess, Source: source, Saw: saw})
}

// Signal is one source's word on a session's state.
type Signal struct {
	Source string
	Saw    string
	Trust  Trust

	State  board.State // empty if it leaves the state open
	Reason board.Reason
	Since  time.Time
	// Prompt's ID need only tell this prompt from the session's others.
	Prompt *board.Prompt
}

// Trust ranks sources. A weaker one can add a reason or a prompt to a stronger
// one's state, but cannot change it.
type Trust int

// The ranks, weakest first.
const (
	Hooked   Trust = iota - 1 // follows from a hook's last event, and no hook tells of every change
	Recorded                  // follows from a transcript
	Shown                     // seen in a terminal, or in the process table
	Reported                  // the agent says so itself
)
