package stream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/fleet"
)

// Transport keeps a link to each of a few hosts.
type Transport struct {
	hosts    []Host
	discover Discoverer
	pace     pace

	mu    sync.Mutex
	want  Want
	kept  map[string]Host  // those that a goroutine is keeping
	links map[string]*link // those that have reported
}

// Discoverer returns the hosts that are there now. They come and go with no word to the user, and so do those that lack flocktop.
type Discoverer func(context.Context) ([]Host, error)

// New returns a Transport that has started nothing yet. discover may be nil.
func New(hosts []Host, discover Discoverer, want Want) *Transport {
	return &Transport{hosts: hosts, discover: discover, pace: usualPace(), want: want, kept: map[string]Host{}, links: map[string]*link{}}
}

// Run implements fleet.Transport.
func (t *Transport) Run(ctx context.Context, to fleet.Receiver) {
	var keeping sync.WaitGroup
	defer keeping.Wait()
	add := func(hosts []Host, found bool) {
		for _, h := range hosts {
			if t.admit(h) {
				to.Expect(h.Name)
				keeping.Go(func() { t.keep(ctx, h, found, to) })
			}
		}
	}
	add(t.hosts, false)
	for t.discover != nil {
		found, _ := t.discover(ctx) // doctor reports a failure
		add(found, true)
		if to.Settled(); !fleet.Sleep(ctx, t.pace.discover) {
			return
		}
	}
	to.Settled()
}

func (t *Transport) admit(h Host) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, kept := t.kept[h.Name]; kept {
		return false
	}
	t.kept[h.Name] = h
	return true
}

// keep connects again and again, less often while that keeps failing.
func (t *Transport) keep(ctx context.Context, h Host, found bool, to fleet.Receiver) {
	for pause := t.pace.firstPause; ; pause = min(2*pause, t.pace.lastPause) {
		began := time.Now()
		err := t.connect(ctx, h, to)
		if ctx.Err() != nil {
			return
		}
		if time.Since(began) > t.pace.lastPause { // it had worked
			pause = t.pace.firstPause
		}
		if errors.Is(err, errShutOut) { // a server may ban whoever fails often
			pause = t.pace.lastPause
		}
		if found && errors.Is(err, ErrNotInstalled) { // it stays among the kept, as each try would wake it
			to.Gone(h.Name)
			return
		}
		if to.Stale(h.Name, err); !fleet.Sleep(ctx, pause+rand.N(pause/4+1)) {
			return
		}
		if found && t.hasLeft(ctx, h) { // connecting would start it again
			to.Gone(h.Name)
			t.mu.Lock()
			delete(t.kept, h.Name)
			t.mu.Unlock()
			return
		}
	}
}

func (t *Transport) hasLeft(ctx context.Context, h Host) bool {
	there, _ := t.discover(ctx)
	return !slices.ContainsFunc(there, func(other Host) bool { return other.Name == h.Name })
}

// connect runs one link, and returns why it ended.
func (t *Transport) connect(ctx context.Context, h Host, to fleet.Receiver) error {
	c, err := start(h.argv(false, Verb))
	if err != nil {
		return err
	}
	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	context.AfterFunc(ctx, c.end)
	silence := time.AfterFunc(t.pace.silence, func() { hangUp(fmt.Errorf("no answer for %v", t.pace.silence)) })
	defer silence.Stop()

	l := newLink(t.pace)
	asked := t.ask(l)
	go l.write(c.stdin)
	reported := false
	err = l.read(c.stdout, func() { silence.Reset(t.pace.silence) }, func(u fleet.Update) {
		if !reported {
			reported = true
			t.register(h.Name, l, asked)
		}
		to.Update(h.Name, u)
	})
	t.register(h.Name, nil, asked)
	close(l.down)
	exitCode, remarks := c.wait()
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	if errors.Is(err, io.EOF) || errors.Is(err, errNoGreeting) {
		return cmp.Or(h.explain(exitCode, remarks, errors.Is(err, io.EOF)), err)
	}
	return err
}

func (t *Transport) ask(l *link) Want {
	t.mu.Lock()
	defer t.mu.Unlock()
	l.post(order{Want: new(t.want)})
	return t.want
}

// register makes a link the one to call, or with nil, none.
func (t *Transport) register(host string, l *link, asked Want) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if delete(t.links, host); l == nil {
		return
	}
	if t.links[host] = l; t.want != asked {
		l.post(order{Want: new(t.want)})
	}
}

// ShowEnded implements fleet.Historian.
func (t *Transport) ShowEnded(within time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.want.Ended = within
	for _, l := range t.links {
		l.post(order{Want: new(t.want)})
	}
}

// Call implements fleet.Transport.
func (t *Transport) Call(ctx context.Context, host string, request fleet.Request) (fleet.Reply, error) {
	t.mu.Lock()
	l := t.links[host]
	t.mu.Unlock()
	if l == nil {
		return fleet.Reply{}, notSent(&request, "it is out of reach")
	}
	return l.call(ctx, request)
}

// Door implements fleet.Doorkeeper.
func (t *Transport) Door(host string) control.Door {
	t.mu.Lock()
	defer t.mu.Unlock()
	h := t.kept[host]
	return control.Door{Host: host, Holds: h.heldBy, Command: func(args ...string) []string { return h.argv(true, args...) }}
}
