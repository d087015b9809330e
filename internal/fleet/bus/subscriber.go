package bus

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/fleet"
)

const maxPeers = 20_000

var (
	errServerAway = errors.New("the fleet's server is out of reach")
	errSlow       = errors.New("it is slow to answer, so hosts may be missing")
)

// Subscriber is the fleet.Transport of all the hosts that publish.
type Subscriber struct {
	*Member
	hosts string // what their keys begin with

	mu      sync.Mutex
	peers   map[string]*peer
	settled bool // the first reading has caught up, or failed

	callsMu sync.Mutex
	calls   *link // apart from the reading, so that a request which the server denies costs no rows
}

// Subscriber returns one that has connected to nothing yet. If only one host is wanted, it reads no other's keys.
func (m *Member) Subscriber(wanted ...string) *Subscriber {
	s := &Subscriber{Member: m, peers: map[string]*peer{}}
	if len(wanted) == 1 && config.IsFleetName(wanted[0]) {
		s.hosts = wanted[0] + "."
	}
	return s
}

// Run implements fleet.Transport.
func (s *Subscriber) Run(ctx context.Context, to fleet.Receiver) {
	defer s.hangUp()
	// Just before a command that prints once gives up, so that it can name the cause.
	slow := time.AfterFunc(s.pace.slow, func() {
		s.locked(func() {
			if !s.settled {
				to.Trouble(Source, s.explain(errSlow))
			}
		})
	})
	defer slow.Stop()
	s.keepLinked(ctx, func(l *link) error { return s.read(ctx, l, to) }, func(err error) {
		s.hangUp()
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, p := range s.peers {
			p.lose(errServerAway)
		}
		s.sweep()
		s.settle(to, err)
	})
}

func (s *Subscriber) settle(to fleet.Receiver, trouble error) {
	s.settled = true
	to.Trouble(Source, trouble)
	to.Settled()
}

// reading is one pass through the bucket, which goes on to follow its changes.
type reading struct {
	*Subscriber
	to       fleet.Receiver
	link     *link
	consumer string
	// The moment at which it began, by the server's clock and by ours. A key's age owes nothing to its host's clock.
	serverBegan, began time.Time
	caughtUp           bool
}

func (s *Subscriber) read(ctx context.Context, l *link, to fleet.Receiver) (err error) {
	defer context.AfterFunc(ctx, l.close)()
	if _, err := s.openBucket(l); err != nil {
		return err
	}
	r := &reading{Subscriber: s, to: to, link: l}
	defer s.locked(func() { l.end(err) }) // no key is being taken after this
	if err := r.begin(); err != nil {
		return err
	}
	for last := s.wall(); fleet.Sleep(l.life, s.pace.beat/5); {
		s.locked(func() {
			if r.caughtUp {
				s.sweep()
			}
		})
		now := s.wall()
		if now.Sub(last).Abs() > s.pace.stale { // this machine has slept, or its clock was set
			return errStartOver
		}
		last = now
	}
	return context.Cause(l.life)
}

// wall reads the clock without its monotonic part, which stands still while the machine sleeps.
func (s *Subscriber) wall() time.Time { return s.now().Round(0) }

func (s *Subscriber) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (r *reading) begin() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	keys, err := r.link.streams.Subscribe(r.subjects.keys()+r.hosts+">", r.take,
		nats.BindStream(r.subjects.stream()), nats.OrderedConsumer(), nats.IdleHeartbeat(max(r.pace.beat/3, time.Second/2)))
	if err != nil {
		return err
	}
	r.began = r.wall()
	consumer, err := keys.ConsumerInfo()
	if err != nil {
		return err
	}
	r.consumer, r.serverBegan = consumer.Name, consumer.Created
	for _, p := range r.peers {
		p.startOver()
	}
	if consumer.NumPending == 0 && consumer.Delivered.Consumer == 0 {
		r.catchUp()
	}
	return nil
}

func (r *reading) take(message *nats.Msg) {
	r.mu.Lock()
	defer r.mu.Unlock()
	about, err := message.Metadata()
	if err != nil || r.consumer == "" || r.link.life.Err() != nil {
		return
	}
	if about.Consumer != r.consumer { // the library has resumed after a gap, perhaps in a bucket that was made anew
		r.link.end(errStartOver)
		return
	}
	written := r.wall()
	if !r.caughtUp {
		written = r.began.Add(about.Timestamp.Sub(r.serverBegan))
	}
	r.file(message, written)
	// A busy fleet may never leave a moment with nothing pending.
	if !r.caughtUp && (about.NumPending == 0 || written.Sub(r.began) > time.Second) {
		r.catchUp()
	}
}

func (r *reading) file(message *nats.Msg, written time.Time) {
	name, id, ok := r.subjects.parseKey(message.Subject)
	if !ok || name == r.name || len(message.Data) == 0 || len(message.Data) > maxValue {
		return
	}
	p := r.peers[name]
	if p == nil && len(r.peers) < maxPeers {
		p = &peer{Member: r.Member, name: name, to: r.to, heardAt: written}
		p.startOver()
		r.peers[name] = p
	}
	switch {
	case p == nil:
	case id == "":
		p.takeHead(message.Data, written, r.caughtUp)
	default:
		p.takeRow(id, message.Data, written, r.caughtUp)
	}
}

func (r *reading) catchUp() {
	r.caughtUp = true
	for _, p := range r.peers {
		p.catchUp()
	}
	r.sweep()
	r.settle(r.to, nil)
}

func (s *Subscriber) sweep() {
	now := s.wall()
	for name, p := range s.peers {
		if p.sweep(now) {
			delete(s.peers, name)
		}
	}
}

// Call implements fleet.Transport.
func (s *Subscriber) Call(ctx context.Context, host string, request fleet.Request) (fleet.Reply, error) {
	var known head
	s.locked(func() {
		if p := s.peers[host]; p != nil {
			known = p.head
		}
	})
	if err := forbidden(&request, known.Allows); err != nil && known.Run != "" {
		return fleet.Reply{}, err
	}
	data, err := s.call(ctx, host, known.Run, request)
	_, unsent := errors.AsType[unsentError](err)
	switch {
	case err == nil:
		return fleet.Decode[fleet.Reply](data)
	case request.Access() != fleet.Acts:
		return fleet.Reply{}, err
	case unsent:
		return fleet.Reply{}, &control.RefusedError{Reason: err.Error()}
	}
	return fleet.Reply{}, fmt.Errorf("it is not known whether this was done, and it will not be tried again: %w", err)
}

func (s *Subscriber) call(ctx context.Context, host, run string, request fleet.Request) ([]byte, error) {
	if run == "" {
		return nil, unsentError{errNotConnected}
	}
	data, err := fleet.Encode(request)
	if err != nil {
		return nil, unsentError{err}
	}
	l, err := s.callLink(ctx)
	if err != nil {
		return nil, unsentError{s.explain(err)}
	}
	return s.exchange(ctx, l, host, run, data)
}

func (s *Subscriber) callLink(ctx context.Context) (l *link, err error) {
	s.callsMu.Lock()
	defer s.callsMu.Unlock()
	if s.calls == nil || s.calls.life.Err() != nil {
		s.calls, err = s.dial(ctx)
	}
	return s.calls, err
}

func (s *Subscriber) hangUp() {
	s.callsMu.Lock()
	defer s.callsMu.Unlock()
	if s.calls != nil {
		s.calls.close()
	}
}
