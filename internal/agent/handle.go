package agent

import (
	"context"
	"errors"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
)

// Handle is the ways in which a session can be acted on. Its reader fills in
// those that it has now, and only control uses them.
type Handle struct {
	// These go to the agent itself, so no key can go astray. Answer reaches the open prompt or none.
	Answer    func(ctx context.Context, answer string) error
	Send      func(ctx context.Context, text string) error
	Interrupt func(ctx context.Context) error
	// Stop ends the work of a session that is Hosted.
	Stop func(ctx context.Context) error

	// AnswerByHook is Answer through a hook that waits, for when no key can be pressed.
	AnswerByHook func(ctx context.Context, answer string) error

	// Dialog and Box work the agent's screen.
	Dialog *Dialog
	Box    *Box
	// Loading means that it has not taken up the session that it resumes. Its box shows, but a prompt would be lost.
	Loading bool
	// Resting means that the agent's own turn is over. Its interrupt key does not reach the subagents that work on.
	Resting bool
	// Delegating means that its turn waits for its subagents, and that the interrupt key ends them too.
	Delegating bool

	// Tidy is what to write to its terminal when it is ended, if it does not put that back as it was.
	Tidy string

	// Attach shows a detached session in the terminal that runs it.
	Attach *Command
}

// Dialog answers the open prompt with keys.
type Dialog struct {
	// ReadyAt is when it begins to take them.
	ReadyAt time.Time
	// Trails means that a file tells of it first, so that on a busy machine it may not be drawn by then.
	Trails bool
	// Styled gives Next the screen with its colours, where the terminal tells them: see terminal.Backgrounds.
	Styled bool
	// Next returns the next key towards an answer, or why the screen is not this prompt's dialog.
	Next func(screen, answer string, first bool) (Step, error)
}

// Step is one key of an answer.
type Step struct {
	Key  terminal.Key
	Page int  // which question it is for
	Last bool // it gives the answer; those before it only move within the dialog
	// GoesOn means that it refuses only the call, so that a denial must interrupt the turn as well.
	GoesOn bool
}

// Why a screen takes no answer.
var (
	ErrNoDialog    = errors.New("its screen shows no dialog that flocktop knows")
	ErrOtherDialog = errors.New("its screen shows another prompt")
	ErrDraft       = errors.New("its message box holds a draft")
	ErrLookAlike   = errors.New("two of its open calls look alike on its screen")
	ErrNoPlainYes  = errors.New("its dialog has no option that allows this just once")
	ErrBegun       = errors.New("someone has begun to answer it")
	ErrTyping      = errors.New("someone is typing in its dialog")
)

// Box is where a prompt is typed.
type Box struct {
	// Read returns what it holds, and false if the screen has no such box that takes keys.
	Read func(screen string) (draft string, ok bool)
	// Submit must be a key that answers no dialog, as one may open at any moment, unless OnlyAtRest is set.
	Submit terminal.Key
	// OnlyAtRest means that Submit would answer a dialog, so nothing is sent during a turn.
	OnlyAtRest bool
	// DropsSubmit means that it sometimes ignores that key, which is then pressed again. It needs OnlyAtRest.
	DropsSubmit bool
	// NoText, if set, returns why a text would not be taken as it is meant.
	NoText func(text string) error
	// Settle is how long after a paste Submit would be taken for a part of it.
	Settle    time.Duration
	Interrupt terminal.Key
	// EraseLine, if set, erases a line of the draft and answers no dialog. It is for an agent that puts an interrupted prompt back.
	EraseLine terminal.Key
	// NoInterrupt, if set, returns why Interrupt would do something else now, given the draft.
	NoInterrupt func(draft string) error
	// Inserting, if set, reports whether Interrupt must be pressed twice: the first leaves an editor's mode, or asks for a second.
	Inserting func(screen string) bool
}

// Command is one of an agent's own command lines.
type Command = board.Command
