package grok

import (
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

// grace is how long a request may be open before it is a dialog. Every call makes one, and most are allowed at once.
const grace = 200 * time.Millisecond

// dialogs returns the calls that wait for the user, the session's own and its subagents', in the order in which Grok shows them.
func (s *session) dialogs(pass *agent.Pass) (asking []agent.Call) {
	if s.events != nil && s.events.Phase == agent.Open {
		for _, r := range s.events.Requests {
			if pass.Reached(r.At.Add(grace)) {
				asking = append(asking, s.callOf(r))
			}
		}
		for _, call := range s.updates.Calls {
			if call.Asks != "" && len(s.events.Requests) == 0 {
				asking = append(asking, call)
			}
		}
	}
	for _, c := range s.children {
		if c.session != nil {
			asking = append(asking, c.dialogs(pass)...)
		}
	}
	slices.SortStableFunc(asking, func(a, b agent.Call) int {
		if (a.Asks == "") != (b.Asks == "") { // permissions come first
			return len(a.Asks) - len(b.Asks)
		}
		return a.At.Compare(b.At)
	})
	return asking
}

// callOf returns what a request is about. It names only the tool, but Grok records a call just before it asks, and the next only after.
func (s *session) callOf(r request) agent.Call {
	for _, call := range slices.Backward(s.updates.Calls) {
		if call.Tool == r.Tool {
			call.At = r.At
			return call
		}
	}
	return agent.Call{Tool: r.Tool, At: r.At, Description: agent.Description{Text: r.Tool}}
}

func (s *session) hasRunningSubagent() bool {
	return slices.ContainsFunc(s.children, func(c child) bool { return c.session != nil })
}

// heardAt is when the session or a subagent last wrote an event, as it does for each chunk of a reply.
func (s *session) heardAt() (at time.Time) {
	for _, c := range s.children {
		if c.session != nil && c.heardAt().After(at) {
			at = c.heardAt()
		}
	}
	if s.written.After(at) {
		return s.written
	}
	return at
}

// signal returns the state in a process that began at some time, and the calls that wait.
func (s *session) signal(pass *agent.Pass, began time.Time) (agent.Signal, []agent.Call) {
	turn := s.updates.Conversation
	turn.Phase, turn.PhaseAt = s.events.Phase, s.events.PhaseAt
	switch {
	case turn.PhaseAt.Before(began.Add(-time.Second)) && (turn.Phase == agent.Open || turn.Phase == agent.Failed):
		turn.Phase = agent.Interrupted // an earlier process left it so
	case turn.Phase == agent.Open && s.updates.Phase == agent.Retrying:
		turn.Phase = agent.Retrying
	}
	signal := turn.Signal("events")
	signal.Trust = agent.Reported
	asking := s.dialogs(pass)
	switch atRest := signal.State == board.Idle; {
	case len(asking) > 0 && asking[0].At.After(began):
		asking[0].Wait(&signal)
		if signal.Saw = "the call to " + asking[0].Tool + " waits for the user"; signal.Reason == board.Plan {
			signal.Prompt.Options = nil
		}
		return signal, asking
	case signal.State == board.Waiting && signal.Reason != board.Error: // a question that is not yet on show
		signal.State, signal.Reason, signal.Prompt = board.Working, board.Tool, nil
	case atRest && s.hasRunningSubagent():
		signal.State, signal.Reason, signal.Saw = board.Working, board.Subagents, "its turn is over, and a subagent runs"
	case atRest && signal.Reason == board.Done && s.updates.TaskAt.After(began):
		signal.Reason, signal.Saw = board.Background, "its turn is over, and a background task runs"
	}
	return signal, nil
}
