package opencode

import (
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

// request is a call that may wait for the user, and what it asks.
type request struct {
	*agent.Call
	owner *session
	ask   ask // zero for a question
}

// observe adds the state of a process's session, and the ways to act on it.
func (st *store) observe(pass *agent.Pass, cl *client, s *session, o *agent.Observation) {
	var open *request
	o.Signals, open = st.signals(pass, cl, s)
	o.Finished = s.FinishedAfter(cl.StartedAt)
	o.Handle.Box, o.Handle.Delegating = box(), true
	if open != nil {
		o.Handle.Dialog = open.dialog(open.owner != s)
		markWaiting(o.Subagents, open.owner.id)
	}
}

func markWaiting(subagents []board.Subagent, id string) {
	for i := range subagents {
		if markWaiting(subagents[i].Subagents, id); subagents[i].ID == id {
			subagents[i].State = board.Waiting
		}
	}
}

// signals returns the state, and the request that the screen shows, if any. cl is nil for a session that is on no screen.
func (st *store) signals(pass *agent.Pass, cl *client, s *session) ([]agent.Signal, *request) {
	stored, logged := s.Signal("database"), st.Log.Turns[s.id]
	over := agent.Signal{Source: "database", State: board.Idle, Reason: board.Interrupted, Since: s.LastAt}
	switch {
	case cl != nil && s.lastWrite().Before(cl.StartedAt) && (s.Active() || s.Phase == agent.Failed):
		over.Saw = "its last turn was cut off before this process began"
		return []agent.Signal{over}, nil
	case s.Active() && (s.stepOver || s.bill.Model == "") && logged.EndAt.After(s.LastAt):
		over.Source, over.Saw = "log", "the turn was ended between two requests"
		return []agent.Signal{over}, nil
	case !s.Active():
		return []agent.Signal{stored}, nil
	case len(s.Calls) > 0 && !slices.ContainsFunc(s.Calls, func(c agent.Call) bool { return c.Tool != "task" }):
		stored.Reason = board.Subagents
	}
	requests := st.requests(s)
	if len(requests) == 0 {
		return []agent.Signal{stored}, nil
	}
	var (
		shown    panel
		readable bool
	)
	if cl != nil {
		var screen string
		screen, readable = pass.Screen(cl.Process, agent.Closely)
		shown = readPanel(screen)
	}
	if open := choose(requests, shown); open != nil {
		return []agent.Signal{open.signal("screen", agent.Shown, "its dialog is open"), stored}, open
	}
	if shown.asksPermission() {
		return []agent.Signal{shown.signal(requests[0].At), stored}, nil
	}
	for _, r := range requests {
		// An answer is not logged, and only the shell shows in the database that it has had one.
		const drawTime = 3 * time.Second
		answered := r.Tool != "bash" && readable && shown.isBox && pass.Now.Sub(r.ask.At) > drawTime
		if r.Asks == board.Question || !r.ask.At.IsZero() && !answered && (cl == nil || !cl.approvesAll()) {
			return []agent.Signal{r.signal("log", agent.Recorded, "it has asked, and the call has not begun"), stored}, nil
		}
	}
	return []agent.Signal{stored}, nil
}

func (s *session) lastWrite() time.Time {
	return slices.MaxFunc(s.family(), func(a, b *session) int { return a.LastAt.Compare(b.LastAt) }).LastAt
}

func (cl *client) approvesAll() bool {
	_, found := agent.Flag(agent.ArgsOf(cl.Process), "--auto")
	return found
}

// requests returns the calls of a session and its subagents that have not begun, each with the last ask that fits it.
func (st *store) requests(s *session) (requests []request) {
	var asks []ask
	if r := st.Log.Runs[st.Log.Turns[s.id].Run]; r != nil {
		asks = r.Asks
	}
	for _, member := range s.family() {
		for i := range member.Calls {
			r := request{Call: &member.Calls[i], owner: member}
			if r.Started || r.At.Before(s.PhaseAt) {
				continue
			}
			for _, a := range asks {
				if r.Asks != board.Question && !a.At.Before(r.At) && r.couldAsk(a, len(member.Calls) == 1) {
					r.ask = a
				}
			}
			requests = append(requests, r)
		}
	}
	return requests
}

func (r *request) couldAsk(a ask, alone bool) bool {
	if a.Permission != outside {
		return a.Permission == permissionFor(r.Tool)
	}
	return alone || slices.ContainsFunc(a.Folders, func(folder string) bool {
		return strings.Contains(r.Text+r.Detail, strings.TrimRight(folder, `/\*`))
	})
}

// choose returns the request that a panel shows. If it could be either of two that differ, that is none.
func choose(requests []request, shown panel) (open *request) {
	for i := range requests {
		switch r := &requests[i]; {
		case !r.isShownBy(shown):
		case open == nil:
			open = r
		case open.Digest != r.Digest:
			return nil
		}
	}
	return open
}

func (r *request) signal(source string, trust agent.Trust, saw string) agent.Signal {
	s := agent.Signal{Source: source, Trust: trust, Saw: saw}
	if r.Wait(&s); r.ask.Permission == outside {
		s.Prompt.Text += "\nOutside the project: " + strings.Join(r.ask.Folders, ", ")
	}
	return s
}
