package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

var _ control.Control = (*Fleet)(nil)

// markPatience bounds the calls that have no context.
const markPatience = 5 * time.Second

// call has a host carry out a request. The reply is clean, and may hold something even after an error.
func (f *Fleet) call(ctx context.Context, host string, r Request) (Reply, error) {
	via, c, err := f.reach(host)
	if err != nil {
		if r.Access() == Acts {
			err = &control.RefusedError{Reason: err.Error()}
		}
		return Reply{}, err
	}
	r.Protocol = Protocol
	reply, err := via.Call(ctx, host, r)
	if err == nil {
		err = CheckProtocol(reply.Protocol)
	}
	if err != nil {
		return Reply{}, fmt.Errorf("%s: %w", host, err)
	}
	c.longBlocks = true
	if c.reply(&reply); reply.Failure != nil {
		return reply, fmt.Errorf("%s: %w", host, reply.Failure)
	}
	return reply, nil
}

func (f *Fleet) reach(host string) (Transport, *cleaner, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch m := f.members[host]; {
	case m == nil:
		return nil, nil, fmt.Errorf("%s is not among the hosts", host)
	case m.Reach == board.Connecting:
		return nil, nil, fmt.Errorf("%s has not answered yet", host)
	case m.Reach != board.Connected:
		return nil, nil, fmt.Errorf("%s is out of reach: %s", host, m.Problem)
	default:
		return f.transports[m.via], m.cleaner(), nil
	}
}

// errEmptyReply is a host's success that lacks what was asked for.
var errEmptyReply = errors.New("its reply is empty")

// on binds a request to a session as the user was shown it.
func on(s *board.Session, op Op) Request {
	r := Request{Op: op, Session: s.HostID(), PID: s.PID}
	if s.Prompt != nil {
		r.Prompt = s.Prompt.ID
	}
	return r
}

// act does something to a session: on its host, or else here.
func (f *Fleet) act(ctx context.Context, s *board.Session, op Op, text string, here func() error) error {
	if !s.Remote {
		return here()
	}
	r := on(s, op)
	r.Text = text
	_, err := f.call(ctx, s.Host, r)
	return err
}

// Find asks a host which of its sessions, live or ended, a user means by a name.
func (f *Fleet) Find(ctx context.Context, host, name string) (*board.Session, error) {
	reply, err := f.call(ctx, host, Request{Op: OpFind, Text: name})
	if err == nil && reply.Session == nil {
		err = fmt.Errorf("%s: %w", host, errEmptyReply)
	}
	return reply.Session, err
}

// Wait is control.Local's, for another host's session. It waits through a cut link.
func (f *Fleet) Wait(ctx context.Context, s board.Session, states []board.State) (board.Session, error) {
	f.Offer(new(board.Board)) // Watch publishes nothing without a board of this machine's
	return control.WaitOn(ctx, func(ctx context.Context, publish func(*board.Board)) error {
		f.Watch(ctx, publish)
		return nil
	}, s, states)
}

// Answer implements control.Control.
func (f *Fleet) Answer(ctx context.Context, s board.Session, option string) error {
	return f.act(ctx, &s, OpAnswer, option, func() error { return f.local.Answer(ctx, s, option) })
}

// Send implements control.Control.
func (f *Fleet) Send(ctx context.Context, s board.Session, message string) error {
	if _, err := control.AsMessage(message); err != nil { // on its way, a bad byte would become a good one
		return err
	}
	return f.act(ctx, &s, OpSend, message, func() error { return f.local.Send(ctx, s, message) })
}

// Interrupt implements control.Control.
func (f *Fleet) Interrupt(ctx context.Context, s board.Session) error {
	return f.act(ctx, &s, OpInterrupt, "", func() error { return f.local.Interrupt(ctx, s) })
}

// Stop implements control.Control.
func (f *Fleet) Stop(ctx context.Context, s board.Session) error {
	return f.act(ctx, &s, OpStop, "", func() error { return f.local.Stop(ctx, s) })
}

// Name implements control.Control.
func (f *Fleet) Name(ctx context.Context, s board.Session, name string) error {
	return f.act(ctx, &s, OpName, name, func() error { return f.local.Name(ctx, s, name) })
}

// Hide implements control.Control.
func (f *Fleet) Hide(s board.Session, hidden bool) error {
	if !s.Remote {
		return f.local.Hide(s, hidden)
	}
	return f.mark(&s, OpHide, hidden)
}

// MarkSeen implements control.Control. A host that is away, or takes no actions, just keeps its mark.
func (f *Fleet) MarkSeen(s board.Session) error {
	if !s.Remote {
		return f.local.MarkSeen(s)
	}
	if !s.Unseen {
		return nil
	}
	err := f.mark(&s, OpSeen, true)
	if _, refused := errors.AsType[*control.RefusedError](err); refused {
		return nil
	}
	return err
}

func (f *Fleet) mark(s *board.Session, op Op, set bool) error {
	ctx, cancel := context.WithTimeout(context.Background(), markPatience)
	defer cancel()
	r := on(s, op)
	r.On = set
	_, err := f.call(ctx, s.Host, r)
	return err
}

// Launchable implements control.Control. New sessions start on this machine.
func (f *Fleet) Launchable(ctx context.Context) ([]board.Launcher, error) {
	return f.local.Launchable(ctx)
}

// Start implements control.Control.
func (f *Fleet) Start(ctx context.Context, launch board.Launch) (control.Started, error) {
	return f.local.Start(ctx, launch)
}

// Retry implements control.Control.
func (f *Fleet) Retry(ctx context.Context, s board.Session) (control.Started, error) {
	if !s.Remote {
		return f.local.Retry(ctx, s)
	}
	reply, err := f.call(ctx, s.Host, on(&s, OpRetry))
	return control.Started{Session: reply.Started, Arrival: control.Arrival{Message: reply.Message}}, err
}

// Kill implements control.Control. Each host ends its own victims, all at the same time.
func (f *Fleet) Kill(ctx context.Context, victims []control.Victim) (all control.Killed, _ error) {
	var hosts []string
	byHost := map[string][]control.Victim{}
	for _, v := range victims {
		if byHost[v.Remote] == nil {
			hosts = append(hosts, v.Remote)
		}
		byHost[v.Remote] = append(byHost[v.Remote], v)
	}
	results, errs := make([]control.Killed, len(hosts)), make([]error, len(hosts))
	var killing sync.WaitGroup
	for i, host := range hosts {
		killing.Go(func() { results[i], errs[i] = f.killOn(ctx, host, byHost[host]) })
	}
	killing.Wait()
	for _, k := range results {
		all.Exited, all.Survived, all.Spared = append(all.Exited, k.Exited...), append(all.Survived, k.Survived...), append(all.Spared, k.Spared...)
	}
	err := errors.Join(errs...)
	if err != nil && (len(all.Exited)+len(all.Survived) > 0 || slices.ContainsFunc(errs, mayHaveActed)) {
		err = errors.New(err.Error()) // one host's refusal must not read as "nothing was done"
	}
	return all, err
}

func mayHaveActed(err error) bool {
	_, refused := errors.AsType[*control.RefusedError](err)
	return err != nil && !refused
}

func (f *Fleet) killOn(ctx context.Context, host string, victims []control.Victim) (control.Killed, error) {
	if host == "" {
		return f.local.Kill(ctx, victims)
	}
	r := Request{Op: OpKill}
	for _, v := range victims {
		owner := board.Session{ID: v.ChildOf, Host: host, Remote: true}
		r.Victims = append(r.Victims, Victim{PID: v.PID, Start: v.Start, Certain: v.Certain, ChildOf: owner.HostID()})
	}
	reply, err := f.call(ctx, host, r)
	for i, spared := range reply.Killed.Spared { // the host knows these only by pid
		if at := slices.IndexFunc(victims, func(v control.Victim) bool { return v.PID == spared.PID }); at >= 0 {
			reply.Killed.Spared[i].Process = victims[at].Process
		}
	}
	return reply.Killed, err
}

// Keep implements control.Control.
func (f *Fleet) Keep(ctx context.Context, root board.Process, keep bool) (board.Leftover, error) {
	if root.Remote == "" {
		return f.local.Keep(ctx, root, keep)
	}
	reply, err := f.call(ctx, root.Remote, Request{Op: OpKeep, Victims: []Victim{{PID: root.PID, Start: root.Start}}, On: keep})
	if err != nil {
		return board.Leftover{}, err
	}
	if reply.Leftover == nil || len(reply.Leftover.Processes) == 0 {
		return board.Leftover{}, fmt.Errorf("%s: %w", root.Remote, errEmptyReply)
	}
	return *reply.Leftover, nil
}
