package board

import "time"

// Concern is a sign that a live session is not well.
type Concern struct {
	Kind  Ailment
	Level Level
	Since time.Time // when a silence began
	Count int       // the failures in a row, or the percentage of the context
}

// Ailment is what a Concern is about. The set may grow.
type Ailment string

// The ailments.
const (
	Silent      Ailment = "silent"   // it works, and for minutes has shown no sign of it
	Failing     Ailment = "failures" // tool calls or requests have failed, one after another
	ContextFull Ailment = "context"
)

// Ailments lists every ailment.
func Ailments() []Ailment { return []Ailment{Silent, Failing, ContextFull} }

// Level is how grave a Concern is.
type Level string

// The levels.
const (
	Warning  Level = "warning"
	Critical Level = "critical"
)

// The percentages from which a context or a limit is nearly full.
const (
	FullWarning  = 75
	FullCritical = 90
)
