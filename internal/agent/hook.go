package agent

import (
	"bytes"
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// DefaultProvider is the sender of a payload that names none, as in RiNG's protocol.
const DefaultProvider = "claude-code"

// HookEvent is one payload that `flocktop hook` was given.
type HookEvent struct {
	Agent   string
	Name    string // as in the neutral protocol: "PreToolUse"
	Session string // the agent's own id
	Cwd     string

	Tool      string
	ToolInput []byte // JSON
	CallID    string

	// Notice is the type of a Notification, if the payload has another word for it: "permission_prompt".
	Notice string
	// AtRest means that a SessionStart begins no turn.
	AtRest bool
	// Payload is the whole JSON object.
	Payload []byte
}

// HookReader is an Agent whose payloads differ from the neutral protocol.
type HookReader interface {
	// HookAliases are the provider names that mean this agent, besides its own.
	HookAliases() []string
	// ReadHook corrects an event that was read as a neutral one. It may find that
	// another agent sent it, or clear its Name to have it ignored.
	ReadHook(event *HookEvent, getenv func(string) string)
}

// HookInstaller is an Agent whose settings can be made to call `flocktop hook`.
type HookInstaller interface {
	HookSetup() HookSetup
}

// HookSetup says where an agent's hooks go.
type HookSetup struct {
	Homes  Homes
	File   string // JSON with a "hooks" object, within a home
	Events []HookEntry
}

// HookEntry is one event to be told of.
type HookEntry struct {
	Event   string
	Timeout int // in the agent's own unit; 0 leaves its default
}

// HookAdviser is a HookInstaller that does not simply run what is installed.
type HookAdviser interface {
	// HookAdvice says what the user must still do for these hooks to run, or "".
	HookAdvice(file string, installed []HookSlot) string
}

// HookSlot is where one hook lies in a settings file: hooks[Event][Group].hooks[Index].
type HookSlot struct {
	Event        string
	Group, Index int
}

// HookHolder is an Agent that shows a dialog while its hook runs, and takes the hook's answer to it.
type HookHolder interface {
	// Hold returns the dialog of a PermissionRequest, or nil if to wait could hide or delay it.
	Hold(event *HookEvent, getenv func(string) string) HeldDialog
}

// HeldDialog is a dialog as the hook that waits beside it sees it.
type HeldDialog interface {
	// Owner is the pid of the agent that shows it.
	Owner() int
	// Witness is a file that is written when the dialog opens or closes.
	Witness() string
	// Open reports whether it may be on show now.
	Open() (bool, error)
	// Describe is what it asks, without secrets.
	Describe() Description
	// Reply is what the hook prints to choose one of the prompt's options.
	Reply(option string) ([]byte, error)
}

// HeldCall is a tool call whose hook waits for an answer.
type HeldCall struct {
	Call   // what the hook was asked about
	Owner  proc.ID
	Answer func(ctx context.Context, option string) error
}

// About reports whether a prompt is that of this very call, with its whole input.
func (h HeldCall) About(prompt *board.Prompt) bool {
	return prompt != nil && prompt.ID == h.Prompt().ID
}

// InputDigest is the Digest of a tool's input, whatever its spacing and the
// order of its members: a hook and a transcript differ in those.
func InputDigest(input []byte) string {
	value := jsontext.Value(bytes.Clone(input))
	if value.Canonicalize(jsontext.CanonicalizeRawInts(false)) != nil {
		return Digest(input)
	}
	return Digest(value)
}

// ClosingLine returns the line that sums up a reply, given as a JSON string, and whether it is a question.
func ClosingLine(reply []byte) (line string, asked bool) {
	var c Conversation
	c.Replied(reply)
	c.Settle(nil)
	return c.LastAction, c.Asked
}
