package fleet

import (
	"context"
	"errors"
	"fmt"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

// Host carries out other machines' requests on this one. Any goroutine may use it.
type Host struct {
	// Control is this machine's own, and never a Fleet.
	Control control.Control
	// Find returns the session of this machine that a user means by a name, live or ended.
	Find func(ctx context.Context, name string) (*board.Session, error)
}

// Do carries out a request. Whether the asker may is for the caller to check, by its Access.
func (h *Host) Do(ctx context.Context, r Request) Reply {
	if r.Protocol != Protocol {
		return Failed(fmt.Errorf("this host speaks protocol %d, and was asked in %d", Protocol, r.Protocol))
	}
	reply := Reply{Protocol: Protocol}
	reply.Failure = failureOf(h.do(ctx, &r, &reply))
	return reply
}

func (h *Host) do(ctx context.Context, r *Request, reply *Reply) (err error) {
	switch r.Op {
	case OpFind:
		reply.Session, err = h.Find(ctx, r.Text)
	case OpSpending:
		if spender, ok := h.Control.(zonedSpender); ok {
			reply.Spending, err = spender.SpendingIn(ctx, r.Usage.Zone)
		} else {
			reply.Spending, err = h.Control.Spending(ctx)
		}
	case OpUsage:
		reply.Usage, err = h.Control.UsageReport(ctx, r.Usage)
	case OpServer:
		reply.Server, err = h.server(ctx, r.Address)
	case OpPreview:
		reply.Preview, err = h.preview(ctx, r)
	case OpKill:
		reply.Killed, err = h.kill(ctx, r.Victims)
	case OpKeep:
		reply.Leftover, err = h.keep(ctx, r)
	case OpStory, OpFiles, OpTodo, OpTeam:
		err = h.read(ctx, r, reply)
	case OpAnswer, OpSend, OpInterrupt, OpStop, OpName, OpHide, OpSeen, OpFocus, OpRetry:
		err = h.act(ctx, r, reply)
	default:
		err = fmt.Errorf("its flocktop is too old to know %q: update it", r.Op)
	}
	return err
}

// session takes only a whole id, as a guess could be acted on.
func (h *Host) session(ctx context.Context, id string) (*board.Session, error) {
	s, err := h.Find(ctx, id)
	_, several := errors.AsType[*board.AmbiguousError](err)
	if several || err == nil && s.ID != id && !s.StartedAs(id) {
		return nil, fmt.Errorf("%w: %q", board.ErrNoSession, id)
	}
	return s, err
}

func (h *Host) read(ctx context.Context, r *Request, reply *Reply) error {
	s, err := h.session(ctx, r.Session)
	if err == nil && r.Subagent != "" {
		s, err = board.FindSubagent(r.Subagent, s)
	}
	switch {
	case err != nil:
	case r.Op == OpStory:
		reply.Story, err = h.Control.Story(ctx, s.StoryRef(), r.Story)
	case r.Op == OpFiles:
		reply.Files, err = h.Control.Files(ctx, s.StoryRef())
	case r.Op == OpTodo:
		reply.Todo, err = h.Control.Todo(ctx, s)
	default:
		reply.Team, err = h.Control.Team(ctx, s)
	}
	return err
}

func (h *Host) act(ctx context.Context, r *Request, reply *Reply) error {
	found, err := h.session(ctx, r.Session)
	if errors.Is(err, board.ErrNoSession) {
		return &control.RefusedError{Reason: "the session has ended"}
	}
	if err != nil {
		return err
	}
	// Control compares what the user was shown with a look of its own.
	s := *found
	if s.PID, s.Prompt = r.PID, nil; r.Prompt != "" {
		s.Prompt = &board.Prompt{ID: r.Prompt}
	}
	switch r.Op {
	case OpAnswer:
		return h.Control.Answer(ctx, s, r.Text)
	case OpSend:
		return h.Control.Send(ctx, s, r.Text)
	case OpInterrupt:
		return h.Control.Interrupt(ctx, s)
	case OpStop:
		return h.Control.Stop(ctx, s)
	case OpName:
		return h.Control.Name(ctx, *found, r.Text)
	case OpHide:
		return h.Control.Hide(*found, r.On)
	case OpSeen:
		return h.Control.MarkSeen(*found)
	case OpFocus:
		if here, ok := h.Control.(traveller); ok {
			reply.Sighting, err = here.Reveal(ctx, *found)
		}
		return err
	}
	started, err := h.Control.Retry(ctx, *found)
	reply.Started, reply.Message = started.Session, started.Message
	return err
}

func (h *Host) kill(ctx context.Context, named []Victim) (control.Killed, error) {
	victims := make([]control.Victim, len(named))
	for i, v := range named {
		victims[i] = control.Victim{Process: board.Process{PID: v.PID, Start: v.Start}, Certain: v.Certain, ChildOf: v.ChildOf}
	}
	return h.Control.Kill(ctx, victims)
}

func (h *Host) keep(ctx context.Context, r *Request) (*board.Leftover, error) {
	if len(r.Victims) != 1 {
		return nil, errors.New("keep takes one process")
	}
	kept, err := h.Control.Keep(ctx, board.Process{PID: r.Victims[0].PID, Start: r.Victims[0].Start}, r.On)
	if err != nil {
		return nil, err
	}
	return &kept, nil
}

// server lists a server only if this machine has found it by itself: an address is a socket to connect to.
func (h *Host) server(ctx context.Context, address string) (board.TerminalServer, error) {
	servers, err := h.Control.Servers(ctx)
	for _, server := range servers {
		if server.Address == address {
			return h.Control.ListServer(ctx, server), nil
		}
	}
	return board.TerminalServer{}, err
}

func (h *Host) preview(ctx context.Context, r *Request) (board.Preview, error) {
	server, err := h.server(ctx, r.Address)
	if err != nil {
		return board.Preview{}, err
	}
	for pane := range server.Panes() {
		if pane.Pane == r.Pane && pane.PID == r.PID {
			return h.Control.Preview(ctx, *pane)
		}
	}
	return board.Preview{}, errors.New("the pane has closed")
}
