package bus

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/fleet"
)

const (
	// farewell is how long a Publisher that is leaving waits for the server.
	farewell = time.Second
	// longestRequest bounds the work on one request. A first usage report is the slowest.
	longestRequest = 2 * time.Minute
)

// Host is the machine that a Publisher speaks for.
type Host struct {
	Version  string
	StateDir string
	// Do carries out a request that the settings allow.
	Do func(context.Context, fleet.Request) fleet.Reply
	// Report hears why nothing is being published, whenever that changes, and nil once it is again.
	Report func(error)
}

// Publisher keeps this machine's sessions in the bucket, and takes requests for them.
type Publisher struct {
	*Member
	host     Host
	post     post
	identity string
	run      string
	latest   atomic.Pointer[board.Board]
	changed  chan struct{}
	workers  workers
	listed   []string // the rows that the bucket may hold, from one link to the next
	problem  *string  // as last reported
}

// Publisher returns one that has touched nothing yet.
func (m *Member) Publisher(host Host) *Publisher {
	p := &Publisher{Member: m, host: host, post: post{stateDir: host.StateDir}, run: rand.Text(), changed: make(chan struct{}, 1)}
	p.workers.group.SetLimit(maxAtOnce)
	return p
}

// Offer gives it this machine's newest board, with no other host's rows. It never blocks.
func (p *Publisher) Offer(b *board.Board) {
	p.latest.Store(b)
	select {
	case p.changed <- struct{}{}:
	default:
	}
}

// Run publishes until the context ends. While another process of this user does, it stands by.
func (p *Publisher) Run(ctx context.Context) {
	defer p.workers.finish()
	select {
	case <-p.changed:
	case <-ctx.Done():
	}
	for p.post.take(ctx, p.pace.standBy) {
		p.holdPost(ctx)
	}
}

// holdPost publishes until the context ends, or until another process has taken the post while this one was suspended.
func (p *Publisher) holdPost(ctx context.Context) {
	defer p.post.lock.Release()
	p.post.record(p.allows(), "`watch` is still connecting")
	p.identity, p.problem = Identity(p.host.StateDir), nil
	holding, relieve := context.WithCancel(ctx)
	defer relieve()
	p.keepLinked(holding, func(l *link) error {
		err := p.publish(ctx, l)
		if !p.post.held() {
			relieve()
		}
		return err
	}, p.report)
}

func (p *Publisher) report(err error) {
	problem := ""
	if err != nil {
		problem = err.Error()
	}
	if p.problem != nil && *p.problem == problem {
		return
	}
	p.post.record(p.allows(), problem)
	if p.problem != nil || err != nil {
		p.host.Report(err)
	}
	p.problem = &problem
}

// publish writes everything anew on each link, as the server may have lost any of it.
func (p *Publisher) publish(ctx context.Context, l *link) error {
	if err := p.openDesk(l, func(request []byte) []byte { return p.serve(ctx, request) }); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() {
		p.workers.finish()
		time.AfterFunc(farewell, l.close)
	})()

	w := &writer{Publisher: p, link: l, sent: map[string]sentRow{}}
	for ctx.Err() == nil {
		if !p.post.held() {
			return errStartOver
		}
		next, err := w.write(p.latest.Load())
		if rival, ok := errors.AsType[*overtakenError](err); ok && p.post.held() {
			return w.giveWay(ctx, rival.revision)
		}
		if err != nil {
			return err
		}
		p.report(nil)
		select {
		case <-ctx.Done():
		case <-l.life.Done():
			return context.Cause(l.life)
		case <-p.changed:
		case <-time.After(next):
		}
	}
	p.workers.finish()
	return w.list(nil, true) // which tells the boards at once, and takes every session off the server
}

func (p *Publisher) serve(ctx context.Context, data []byte) []byte {
	encoded, err := fleet.Encode(p.do(ctx, data))
	if err != nil {
		encoded, _ = fleet.Encode(fleet.Failed(fmt.Errorf("it cannot send its reply: %w", err)))
	}
	return encoded
}

func (p *Publisher) do(ctx context.Context, data []byte) fleet.Reply {
	request, err := fleet.Decode[fleet.Request](data)
	if err != nil {
		return fleet.Failed(&control.RefusedError{Reason: "it cannot read the request"})
	}
	if err := forbidden(&request, p.allows()); err != nil {
		return fleet.Failed(err)
	}
	if request.Access() == fleet.Acts { // or half an answer could stay in an agent's dialog
		ctx = context.WithoutCancel(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, longestRequest)
	defer cancel()
	reply := p.host.Do(ctx, request)
	if p.allows() == fleet.ReadsFigures {
		return bareReply(&reply)
	}
	return reply
}
