package board

// Depth is what has been read of a session beyond the board. A list that was not read is nil.
type Depth struct {
	Conversation, Timeline, Commands []Entry
	Files                            []FileChange
	Todo                             []TodoItem
	Answer                           string
	Team                             Team
	Goal                             string // of an opened subagent
	Whole                            Parts  // those that were read, and not cut to their last entries
}

// Parts selects from a Depth.
type Parts struct {
	Conversation, Timeline, Commands, Files, Todo, Answer, Subagents bool
}

// AllParts selects everything.
func AllParts() Parts { return Parts{true, true, true, true, true, true, true} }
