package agent

import "github.com/flocktop/flocktop/internal/board"

// Subscriber is an Agent whose own files tell how much of its plan is used.
type Subscriber interface {
	// Limits is called only when they are shown, and perhaps without Observe. The monitor drops those that have been reset.
	Limits(pass *Pass) []board.Limit
}
