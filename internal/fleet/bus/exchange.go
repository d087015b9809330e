package bus

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"

	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/fleet"
	"github.com/flocktop/flocktop/internal/text"
)

// An exchange has two steps. A board asks a host for a ticket, and then sends its request with that.
//
//	board                      host
//	  │ ── (nothing) ──────────► │
//	  │ ◄───────────── ticket ── │
//	  │ ── ticket, request ────► │  takes the ticket back
//	  │ ◄───── part … part, end ─│
//
// A ticket is good once, for a few seconds by the host's own clock, and only in
// the process that gave it out. So a request expires whatever the board's clock
// says, and no copy of it is carried out again, before or after a restart.
const (
	ticketHeader = "Flocktop-Ticket"
	kindHeader   = "Flocktop-Kind"

	kindTicket  = "ticket"
	kindPart    = "part" // an empty one says that the host is still at work
	kindEnd     = "end"
	kindRefusal = "refusal"

	maxTickets = 256
	maxAtOnce  = 16
	partSize   = 256 << 10
	partsAhead = 1024 // the library would set aside room for 65,536 at each request
)

// tickets are those that were given out, and when.
type tickets map[string]time.Time

// expired asks both clocks: the monotonic one stands still while the machine sleeps, and the other can be set back.
func expired(given, now time.Time, life time.Duration) bool {
	return now.Sub(given) > life || now.Round(0).Sub(given.Round(0)) > life
}

// workers carry out requests, a few at a time.
type workers struct {
	mu       sync.Mutex
	finished bool
	group    errgroup.Group
}

func (w *workers) start(work func()) (started bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !w.finished && w.group.TryGo(func() error {
		work()
		return nil
	})
}

// finish waits for the work under way, and lets no more start.
func (w *workers) finish() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.finished = true
	_ = w.group.Wait() // no work fails
}

// desk is the host's side of exchanges, for as long as one link lasts.
type desk struct {
	*Publisher
	link    *link
	serve   func(request []byte) (reply []byte)
	tickets tickets
}

// openDesk answers requests until the link ends.
func (p *Publisher) openDesk(l *link, serve func([]byte) []byte) error {
	d := &desk{Publisher: p, link: l, serve: serve, tickets: tickets{}}
	_, err := l.Subscribe(p.subjects.ask(p.name, p.run, "*"), func(message *nats.Msg) {
		// A consumer can have the server deliver a key here, but that keeps its own subject.
		if call, ok := strings.CutPrefix(message.Subject, p.subjects.ask(p.name, p.run, "")); ok && config.IsFleetName(call) {
			d.take(call, message)
		}
	})
	return err
}

func (d *desk) take(call string, message *nats.Msg) {
	now, ticket := d.now(), message.Header.Get(ticketHeader)
	maps.DeleteFunc(d.tickets, func(_ string, given time.Time) bool { return expired(given, now, d.pace.ticket) })
	_, good := d.tickets[ticket]
	delete(d.tickets, ticket)
	switch {
	case ticket == "" && len(d.tickets) < maxTickets:
		ticket = rand.Text()
		d.tickets[ticket] = now
		d.say(call, kindTicket, []byte(ticket))
	case ticket != "" && !good:
		d.say(call, kindRefusal, []byte("the request came too late"))
	case !good || !d.workers.start(func() { d.carryOut(call, message.Data) }):
		d.say(call, kindRefusal, []byte("it takes no more requests just now"))
	}
}

func (d *desk) carryOut(call string, request []byte) {
	done := make(chan []byte, 1)
	go func() { done <- d.serve(request) }()
	for {
		select {
		case <-time.After(d.pace.patience / 4):
			d.say(call, kindPart, nil)
		case reply := <-done:
			for part := range slices.Chunk(reply, min(partSize, int(d.link.MaxPayload()/2))) {
				d.say(call, kindPart, part)
			}
			d.say(call, kindEnd, nil)
			return
		}
	}
}

// say ignores the reply subject of what was asked, or an asker could have this host write to its own keys.
func (d *desk) say(call, kind string, data []byte) {
	message := &nats.Msg{Subject: d.subjects.reply(d.name, call), Header: nats.Header{kindHeader: {kind}}, Data: data}
	if err := d.link.PublishMsg(message); err != nil {
		d.link.end(err) // so that no later part follows a lost one
	}
}

// unsentError means that a request is certain not to have been carried out.
type unsentError struct{ error }

// exchange is the board's side. It never repeats a request.
func (m *Member) exchange(ctx context.Context, l *link, host, run string, request []byte) (reply []byte, err error) {
	call := rand.Text()
	replies, err := l.SubscribeSync(m.subjects.reply(host, call))
	if err != nil {
		return nil, unsentError{m.explain(l.fault(err))}
	}
	defer replies.Unsubscribe() //nolint:errcheck // it fails only with the link

	ask := &nats.Msg{Subject: m.subjects.ask(host, run, call), Reply: replies.Subject}
	if err := l.PublishMsg(ask); err != nil {
		return nil, unsentError{m.explain(l.fault(err))}
	}
	_, ticket, err := m.hear(ctx, l, replies)
	if err != nil {
		return nil, unsentError{err}
	}
	ask.Header, ask.Data = nats.Header{ticketHeader: {text.Line(string(ticket), 64)}}, request
	if err := l.PublishMsg(ask); err != nil {
		return nil, unsentError{m.explain(l.fault(err))}
	}
	for {
		kind, part, err := m.hear(ctx, l, replies)
		if err != nil || kind == kindEnd {
			return reply, err
		}
		if reply = append(reply, part...); len(reply) > fleet.MaxMessage {
			return nil, fleet.ErrTooLarge
		}
	}
}

var (
	errSilent       = errors.New("it does not answer")
	errNotConnected = errors.New("it is not connected to the fleet")
)

func (m *Member) hear(ctx context.Context, l *link, replies *nats.Subscription) (kind string, data []byte, err error) {
	waiting, stop := context.WithTimeout(ctx, m.pace.patience)
	defer stop()
	for {
		message, err := replies.NextMsgWithContext(waiting)
		switch {
		case errors.Is(err, nats.ErrNoResponders):
			return "", nil, unsentError{errNotConnected}
		case err != nil && ctx.Err() != nil:
			return "", nil, ctx.Err()
		case err != nil && waiting.Err() != nil:
			return "", nil, errSilent
		case err != nil:
			return "", nil, m.explain(l.fault(err))
		case message.Subject != replies.Subject:
		case message.Header.Get(kindHeader) == kindRefusal:
			return "", nil, unsentError{errors.New(text.Line(string(message.Data), 200))}
		default:
			return message.Header.Get(kindHeader), message.Data, nil
		}
	}
}
