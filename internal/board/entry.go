package board

import "time"

// Entry is one thing that happened in a session.
type Entry struct {
	Key  string // unique in its story, and the same on every read
	Kind EntryKind
	At   time.Time
	Text string        // what was said; for a call, one line: "Bash: go test"
	Took time.Duration // by a call, or by the turn that ends here; 0 if not known
	Call *ToolCall     // for a call, and for a message that was sent by one
	// From and To name the two ends of a message. An empty one is the story's own agent.
	From, To string
	// Sealed means that the agent stores the message encrypted, so there is no Text.
	Sealed bool
}

// EntryKind is what an Entry tells of. The set may grow.
type EntryKind string

// The kinds of entry.
const (
	EntryPrompt     EntryKind = "prompt" // from the user, or from a subagent's parent
	EntryReply      EntryKind = "reply"
	EntryCall       EntryKind = "call"
	EntryMessage    EntryKind = "message" // between agents
	EntryNotice     EntryKind = "notice"  // from the agent's program: a background task has ended
	EntryError      EntryKind = "error"
	EntryInterrupt  EntryKind = "interrupt"
	EntryCompaction EntryKind = "compaction"
	EntryTurnEnd    EntryKind = "turn_end"
)

// ToolCall is a use of a tool, with what came of it.
type ToolCall struct {
	ID     string
	Tool   string
	Status CallStatus
	Output string // its end, if it is long
	// Question means that it asks the user something, and Output is the answer.
	Question bool

	Command    string // set if it runs one
	ExitCode   *int
	Background bool   // it went on after the call had returned
	Task       string // the agent's name for it from then on

	Files    []FileChange // they were changed only if Status is CallDone
	Todo     []TodoItem   // the whole list, if the call sets it
	Subagent string       // the id of the one that it started
	Steps    []Entry      // the calls that it made, if it is a script

	// Match takes a CallResult that names no call but has the same Match. AnyStep takes all of them, as Steps.
	Match string
	// Continues is the Task that this call only waits for. Its result is that task's.
	Continues string
}

// CallStatus is how far a call has come. The set may grow.
type CallStatus string

// The statuses.
const (
	CallRunning    CallStatus = "running"
	CallBackground CallStatus = "background" // it has returned, and its work goes on
	CallUnfinished CallStatus = "unfinished" // its turn or session is over, and no end was recorded
	CallDone       CallStatus = "done"
	CallFailed     CallStatus = "failed"
	CallDeclined   CallStatus = "declined"
	CallStopped    CallStatus = "stopped"
)

// Final reports whether the status tells how the call ended.
func (s CallStatus) Final() bool {
	return s != CallRunning && s != CallBackground && s != CallUnfinished
}

// FileChange is what one call, or a whole session, did to a file.
type FileChange struct {
	Path           string
	Change         Change
	Added, Removed int // lines
	// These are set in the sum over a session.
	Edits int
	At    time.Time // of the last edit
}

// Change is what became of a file.
type Change string

// The changes.
const (
	FileAdded    Change = "added"
	FileModified Change = "modified"
	FileDeleted  Change = "deleted"
)

// TodoItem is one line of an agent's own to-do list.
type TodoItem struct {
	Text   string
	Status TodoStatus
}

// TodoStatus is how far an item has come. The set may grow.
type TodoStatus string

// The statuses.
const (
	TodoPending    TodoStatus = "pending"
	TodoInProgress TodoStatus = "in_progress"
	TodoCompleted  TodoStatus = "completed"
)

// Calls returns the entry's steps if it has any, else the entry itself if it is a call.
func (e *Entry) Calls() []Entry {
	switch {
	case e.Call == nil:
		return nil
	case len(e.Call.Steps) > 0:
		return e.Call.Steps
	}
	return []Entry{*e}
}

// FinalAnswer returns the reply that closes a story's last entries, or "" if they end in anything else.
func FinalAnswer(entries []Entry) string {
	for i := len(entries) - 1; i >= 0; i-- {
		switch entries[i].Kind {
		case EntryReply:
			return entries[i].Text
		case EntryPrompt, EntryCall, EntryError, EntryInterrupt:
			return ""
		}
	}
	return ""
}
