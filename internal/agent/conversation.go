package agent

import (
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/text"
)

// How much of an agent's text is kept, in bytes.
const (
	MaxLine    = 300
	MaxMessage = 2000
	MaxPrompt  = board.MaxPrompt
)

// Phase is where a conversation stands.
type Phase int

// The phases.
const (
	Unstarted Phase = iota
	Open            // a turn is under way
	Retrying
	Compacting
	Done
	Interrupted
	Failed
)

// Conversation is the part of a transcript's fold that is the same for every
// agent: where the turn stands, and what was last said and done.
type Conversation struct {
	Phase     Phase
	PhaseAt   time.Time // when the turn began, or ended
	StartedAt time.Time
	LastAt    time.Time
	Calls     []Call // those without a result yet, oldest first

	FirstPrompt string
	LastPrompt  string
	LastReply   string
	LastAction  string
	Asked       bool   // the last reply ends with a question
	Error       string // why the turn failed
	Todo        *board.Todo
	Failures    Failures

	// Only the last of these is ever shown, so they are decoded in Settle.
	prompt, reply []byte
	lastCall      Call
	acted         int // whichever of the two came last in this read
}

const (
	byReply = iota + 1
	byCall
)

// Active reports whether a turn is under way.
func (c *Conversation) Active() bool {
	return c.Phase == Open || c.Phase == Retrying || c.Phase == Compacting
}

// Empty reports whether no turn has begun. It implements Fold.
func (c *Conversation) Empty() bool { return c.Phase == Unstarted }

// FinishedAfter returns when the last turn came to its own end, if that was after a time, and else zero.
func (c *Conversation) FinishedAfter(at time.Time) time.Time {
	if c.Phase == Done && c.PhaseAt.After(at) {
		return c.PhaseAt
	}
	return time.Time{}
}

// Touch notes the time of a record.
func (c *Conversation) Touch(at time.Time) {
	if at.IsZero() {
		return
	}
	if c.StartedAt.IsZero() {
		c.StartedAt = at
	}
	c.LastAt = at
}

// Begin starts a turn.
func (c *Conversation) Begin() {
	c.Phase, c.PhaseAt, c.Calls, c.Error = Open, c.LastAt, nil, ""
	c.Failures.Tools = 0
}

// Continue notes that a turn goes on, and starts one if its start was not seen.
func (c *Conversation) Continue() {
	if !c.Active() {
		c.Begin()
	}
	c.Phase = Open
}

// End ends the turn.
func (c *Conversation) End(how Phase) {
	if c.Phase, c.PhaseAt, c.Calls = how, c.LastAt, nil; how != Failed {
		c.Failures = Failures{}
	}
}

// Fail ends the turn with an error.
func (c *Conversation) Fail(message string) {
	c.End(Failed)
	c.Failures.Requests++
	c.Error = text.Block(message, MaxMessage)
}

// Prompted takes what the user typed, as a JSON string.
func (c *Conversation) Prompted(raw []byte) {
	if len(raw) == 0 {
		return
	}
	if c.FirstPrompt == "" {
		c.FirstPrompt = text.Line(text.WithoutKeys(skim.Text(raw)), MaxLine)
	}
	c.prompt = append(c.prompt[:0], raw...)
	// What was last said and done belongs to the prompt before.
	c.LastReply, c.LastAction, c.Asked, c.reply, c.acted = "", "", false, c.reply[:0], 0
}

// Replied takes what the model said, as a JSON string.
func (c *Conversation) Replied(raw []byte) {
	if len(raw) > len(`""`) {
		c.reply, c.acted = append(c.reply[:0], raw...), byReply
		c.Failures.Requests = 0
	}
}

// Called opens a tool call. Its input is JSON.
func (c *Conversation) Called(id, tool, input []byte) {
	c.Returned(id) // a repeated record opens nothing new
	c.lastCall = Call{ID: string(id), Tool: string(tool), At: c.LastAt, input: append([]byte{}, input...)}
	c.Calls, c.acted = append(c.Calls, c.lastCall), byCall
	c.Failures.Requests = 0
}

// Returned closes a tool call.
func (c *Conversation) Returned(id []byte) {
	c.Calls = slices.DeleteFunc(c.Calls, func(call Call) bool { return call.ID == string(id) })
}

// Settle decodes what was put off. describe is given a tool's name and input.
func (c *Conversation) Settle(describe func(tool string, input []byte) Description) {
	if len(c.prompt) > 0 {
		c.LastPrompt = text.Block(text.WithoutKeys(skim.Text(c.prompt)), MaxMessage)
	}
	if len(c.reply) > 0 {
		c.settleReply(strings.TrimSpace(skim.Text(c.reply)))
	}
	if c.acted == byCall {
		c.LastAction = text.Line(describe(c.lastCall.Tool, c.lastCall.input).Text, MaxLine)
	}
	for i := range c.Calls {
		c.Calls[i].Settle(describe)
	}
	if len(c.Calls) == 0 {
		c.Calls = nil
	}
	c.prompt, c.reply, c.lastCall, c.acted = nil, nil, Call{}, 0
}

func (c *Conversation) settleReply(reply string) {
	gist, _, _ := strings.Cut(reply, "\n")
	last := reply[strings.LastIndexByte(reply, '\n')+1:]
	bare := strings.TrimRight(last, "*_`\"')） ")
	if c.Asked = strings.HasSuffix(bare, "?") || strings.HasSuffix(bare, "？"); c.Asked {
		gist = last
	}
	c.LastReply = text.Block(text.WithoutKeys(reply), MaxMessage)
	if c.acted == byReply {
		c.LastAction = text.Line(gist, MaxLine)
	}
}

// Signal is what the transcript alone says of the state. It cannot tell a tool
// that runs from one that waits for permission.
func (c *Conversation) Signal(source string) Signal {
	s := Signal{Source: source, Trust: Recorded, State: board.Working, Since: c.PhaseAt}
	switch {
	case c.Phase == Unstarted:
		s.State, s.Saw = board.Idle, "no turn yet"
	case c.Phase == Done && c.Asked:
		s.State, s.Reason, s.Saw = board.Idle, board.Asked, "the turn ended with a question"
	case c.Phase == Done:
		s.State, s.Reason, s.Saw = board.Idle, board.Done, "the turn ended"
	case c.Phase == Interrupted:
		s.State, s.Reason, s.Saw = board.Idle, board.Interrupted, "the user interrupted the turn"
	case c.Phase == Failed:
		s.State, s.Reason, s.Saw = board.Waiting, board.Error, "the turn failed"
		s.Prompt = &board.Prompt{Text: c.Error}
	case c.Phase == Retrying:
		s.Reason, s.Saw = board.Retry, "a request failed and is being tried again"
	case c.Phase == Compacting:
		s.Reason, s.Saw = board.Compacting, "a compaction has begun"
	case len(c.Calls) == 0:
		s.Reason, s.Saw = board.Model, "the turn is open, with no tool call"
	default:
		call := &c.Calls[0]
		s.Reason, s.Saw = board.Tool, "the call to "+call.Tool+" has no result"
		if call.Asks == board.Question || call.Asks == board.Plan {
			call.Wait(&s)
		}
	}
	return s
}

// Fill copies what the conversation knows into a session.
func (c *Conversation) Fill(s *board.Session) {
	s.StartedAt, s.LastActive, s.Todo = c.StartedAt, c.LastAt, c.Todo
	s.Title, s.LastPrompt, s.LastReply, s.LastAction = c.FirstPrompt, c.LastPrompt, c.LastReply, c.LastAction
	s.Failures = c.Failures.Tools + c.Failures.Requests
	if outcome := c.Outcome(); outcome != "" {
		s.LastTurn = board.Ending{Outcome: outcome, At: c.PhaseAt}
	}
	if c.Phase == Failed {
		s.LastAction = c.Error
	} else if len(c.Calls) > 1 || len(c.Calls) == 1 && s.LastAction == "" { // they run in their order
		s.LastAction = c.Calls[0].Text
	}
}

// Outcome is how the conversation's last turn ended, for a subagent.
func (c *Conversation) Outcome() board.Outcome {
	switch c.Phase {
	case Done:
		return board.Completed
	case Interrupted:
		return board.Stopped
	case Failed:
		return board.Failed
	default:
		return ""
	}
}

// Progress counts a to-do list whose items have a status. An empty list gives nil.
func Progress(list *skim.Cursor) *board.Todo {
	var todo board.Todo
	for range list.Elements() {
		todo.Total++
		if string(list.Find("status").Word()) == "completed" {
			todo.Done++
		}
	}
	if todo.Total == 0 {
		return nil
	}
	return &todo
}
