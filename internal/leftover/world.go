// Package leftover tells whose each process is, and which of them a dead session left.
//
// It is pure: a function of a process table, and of what the agents' readers
// saw. It knows no agent by name, and wherever it cannot tell, it says nothing.
//
//	protect    what is never offered or signalled, whatever it carries
//	judge      what one process's evidence says
//	Attribute  verdicts on roots, spread over their trees
//	Plan       what to signal, round by round
package leftover

import (
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
)

// World is all that attribution goes by.
type World struct {
	Now   time.Time
	Procs *proc.Table
	Self  int // our own pid

	// Agents has every process that is an agent's own, with that agent's name.
	Agents   map[*proc.Process]string
	Sessions []*Session
	// Unread has the agents whose live sessions may not all be known.
	Unread map[string]bool

	// Plain, if set, reports whether a process is known to carry no clue, and to be no supervisor.
	Plain      func(*proc.Process) bool
	Clue       func(*proc.Process) Clue
	Remembered func(*proc.Process) (Origin, bool)
	// Past returns what is known of a session that is over.
	Past func(agent, id string) Past
	// Missing reports whether a path is known not to exist.
	Missing func(path string) bool
}

// Session is a live session.
type Session struct {
	Agent string
	ID    string   // the agent's own; empty while it has none
	Parts []string // the ids of its subagents
	Cwd   string
	// Process is the agent in the user's terminal, or nil. Tops is that, and the other trees that its reader gave it.
	Process *proc.Process
	Tops    []*proc.Process

	StartedAt time.Time
	// OpenedAt is when the process that runs it took it up, if that is known.
	OpenedAt time.Time
}

// Clue is what a process carries, and where it is.
type Clue struct {
	// Unread means that its environment could not be read.
	Unread bool
	// Hidden means that only its environment is unknown, as the system hides it.
	Hidden bool
	Marks  []Mark
	// Worktree is the agent's worktree that it is in, and WorktreeOf that agent.
	Worktree, WorktreeOf string
}

// Mark is an agent's mark on a process.
type Mark struct {
	Agent string
	agent.Mark
}

// Origin is the session that a process was once seen to belong to.
type Origin struct {
	Agent   string
	Session string
	Process proc.ID // the agent's, if it had one
}

// Past is a session that is over. All of it may be unknown.
type Past struct {
	Title, Cwd string
	EndedAt    time.Time
	// Successor is the id under which it went on, with its processes.
	Successor string
	Replaced  bool
	// Exited means that it is known to have closed its files.
	Exited bool
}

// slack allows for the error between a process's start and a time that an agent recorded.
const slack = 5 * time.Second
