package fleet

import (
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

// Op is what a Request asks for. The set may grow.
type Op string

// The reads.
const (
	OpFind     Op = "find"     // Text, as a user names a session → Session
	OpStory    Op = "story"    // Session, Subagent, Story → Story
	OpFiles    Op = "files"    // Session, Subagent → Files
	OpTodo     Op = "todo"     // Session, Subagent → Todo
	OpTeam     Op = "team"     // Session, Subagent → Team
	OpServer   Op = "server"   // Address → Server
	OpPreview  Op = "preview"  // Address, Pane, PID → Preview
	OpSpending Op = "spending" // Usage.Zone → Spending
	OpUsage    Op = "usage"    // Usage → Usage
)

// The actions.
const (
	OpAnswer    Op = "answer"    // Session, PID, Prompt, Text
	OpSend      Op = "send"      // Session, PID, Text
	OpInterrupt Op = "interrupt" // Session, PID
	OpStop      Op = "stop"      // Session, PID
	OpName      Op = "name"      // Session, Text
	OpHide      Op = "hide"      // Session, On
	OpSeen      Op = "seen"      // Session
	OpFocus     Op = "focus"     // Session → Sighting
	OpRetry     Op = "retry"     // Session → Started, Message
	OpKill      Op = "kill"      // Victims → Killed
	OpKeep      Op = "keep"      // Victims (one), On → Leftover
)

// Access is what a host must allow for an Op. Each level gives more away than the one before.
type Access int

// The levels.
const (
	ReadsFigures Access = iota // tokens and cost
	ReadsText                  // what users and agents wrote
	Acts
)

// Access returns what the request needs. An Op that is not known needs the most.
func (r *Request) Access() Access {
	switch r.Op {
	case OpSpending:
		return ReadsFigures
	case OpUsage:
		if r.Usage.By == board.BySession { // its rows have titles
			return ReadsText
		}
		return ReadsFigures
	case OpFind, OpStory, OpFiles, OpTodo, OpTeam, OpServer, OpPreview:
		return ReadsText
	}
	return Acts
}

// Request is one thing for a host to do. It holds ids and never a path to open: the host looks each up on its own board.
type Request struct {
	Protocol int
	Op       Op

	Session  string // its id on the host
	Subagent string
	PID      int    // the process that the user was shown; nothing is done to another
	Prompt   string // the id of the prompt that the user was shown; no other is answered
	Text     string
	On       bool
	Victims  []Victim

	Address, Pane string // of a terminal server, and in it
	Story         board.StoryQuery
	Usage         board.UsageQuery
}

// Victim names a process for good. See control.Victim.
type Victim struct {
	PID     int
	Start   uint64
	Certain bool
	ChildOf string
}

// Reply is what came of a Request. A kill that failed halfway has both Failure and Killed.
type Reply struct {
	Protocol int
	Failure  *Failure

	Message  string
	Started  string // the id of a new session
	Sighting control.Sighting
	Session  *board.Session
	Story    board.Story
	Files    []board.FileChange
	Todo     []board.TodoItem
	Team     board.Team
	Server   board.TerminalServer
	Preview  board.Preview
	Spending *board.Spending
	Usage    *board.UsageReport
	Killed   control.Killed
	Leftover *board.Leftover
}

// Failed returns the reply that carries an error.
func Failed(err error) Reply { return Reply{Protocol: Protocol, Failure: failureOf(err)} }
