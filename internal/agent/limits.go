package agent

import "github.com/flocktop/flocktop/internal/board"

// Subscriber is an Agent whose own files tell how much of its plan is used.
type Subscriber interface {
	// Limits is called after Observe, and only when they are shown. The monitor drops those that have been reset.
	Limits(pass *Pass) []board.Limit
}
