package model

import (
	"context"
	"sync"
)

// Closing is what the model says when a script has run out.
const Closing = "That is all done."

// Step is the model's reply to one request.
type Step struct {
	text         string
	call         *toolCall
	alongside    []*toolCall // more calls in the same reply
	status       int         // an HTTP error in place of a reply
	outage       *Gate       // the error is one to retry, and repeats until this opens
	beforeFirst  *Gate       // holds back the first byte
	beforeLast   *Gate       // holds back the end of the text
	beforeEnd    *Gate       // holds back what follows the calls
	promptTokens int64
}

type toolCall struct {
	namespace, name string
	input           string // JSON, or the source text for a free-form tool
	freeForm        bool
}

// Say replies with text, which ends the turn.
func Say(text string) Step { return Step{text: text} }

// Fail answers with an HTTP error that is not worth retrying. 429 is a usage limit.
func Fail(status int) Step { return Step{status: status} }

// FailUntil answers with an HTTP error that is worth retrying, again and again until the gate opens.
func FailUntil(status int, over *Gate) Step { return Step{status: status, outage: over} }

// SilentUntil sends nothing, not even headers, until the gate opens.
func (s Step) SilentUntil(g *Gate) Step {
	s.beforeFirst = g
	return s
}

// StreamingUntil sends the reply's text but keeps the stream open until the gate opens.
func (s Step) StreamingUntil(g *Gate) Step {
	s.beforeLast = g
	return s
}

// EndingAfter sends Claude Code the whole of a call, and ends the stream only when the gate opens.
func (s Step) EndingAfter(g *Gate) Step {
	s.beforeEnd = g
	return s
}

// WithPromptOf bills the request as that many tokens long.
func (s Step) WithPromptOf(tokens int64) Step {
	s.promptTokens = tokens
	return s
}

// Gate lets a test hold the model at one point for as long as it needs, where a delay would be a race.
type Gate struct {
	reached, opened chan struct{}
	reach           sync.Once
}

// NewGate returns a closed gate.
func NewGate() *Gate {
	return &Gate{reached: make(chan struct{}), opened: make(chan struct{})}
}

// Open lets the model go on.
func (g *Gate) Open() { close(g.opened) }

// Reached reports whether a reply has been held at the gate.
func (g *Gate) Reached() bool { return isClosed(g.reached) }

func (g *Gate) isOpen() bool { return isClosed(g.opened) }

// pass waits for the gate, if there is one, and reports whether the agent is still listening.
func (g *Gate) pass(request context.Context) bool {
	if g == nil {
		return true
	}
	g.reach.Do(func() { close(g.reached) })
	select {
	case <-g.opened:
		return true
	case <-request.Done():
		return false
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
