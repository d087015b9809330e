package stream

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/fleet"
)

// longestBanner bounds what is skipped before the greeting.
const longestBanner = 1 << 20

// link is the board's side of one connection.
type link struct {
	pace   pace
	orders chan order
	down   chan struct{} // closed once no reply can come

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan fleet.Reply
	heard   time.Time // by the host's clock
}

func newLink(p pace) *link {
	const backlog = 64
	return &link{pace: p, orders: make(chan order, backlog), down: make(chan struct{}), waiting: map[int]chan fleet.Reply{}}
}

// post never blocks. It fails only if the host has stopped reading.
func (l *link) post(o order) bool {
	select {
	case l.orders <- o:
		return true
	default:
		return false
	}
}

// write sends the orders and the heartbeats until the link is down. A failure shows in read.
func (l *link) write(to io.Writer) {
	out, beat := &writer{to: to}, time.NewTicker(l.pace.beat)
	defer beat.Stop()
	for {
		var o order
		select {
		case o = <-l.orders:
		case <-beat.C:
		case <-l.down:
			return
		}
		if writeLine(out, o) != nil {
			return
		}
	}
}

// errNoGreeting means that the command has ended, or gone on and on, without starting flocktop.
var errNoGreeting = errors.New("what answers there is not flocktop")

// read passes the updates on until the stream ends, for which it returns io.EOF. It calls alive for each line of flocktop's.
func (l *link) read(from io.Reader, alive func(), update func(fleet.Update)) error {
	arriving := &progress{Reader: from, midLine: func() {}}
	lines := newScanner(arriving)
	if !skipBanner(lines) {
		return errNoGreeting
	}
	arriving.midLine = alive
	for alive(); lines.Scan(); {
		// A job that a login script left in the background may write here too.
		if !bytes.HasPrefix(lines.Bytes(), []byte("{")) {
			continue
		}
		n, err := fleet.Decode[news](lines.Bytes())
		if err != nil {
			return unreadable(lines.Bytes(), err)
		}
		alive()
		l.take(&n)
		if n.Update != nil {
			update(*n.Update)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return unreadable(nil, fleet.ErrTooLarge)
	}
	return io.EOF
}

// progress tells of each part of a line that is still arriving. On a slow link, a long reply is not a silence.
type progress struct {
	io.Reader
	midLine func()
}

func (p *progress) Read(into []byte) (int, error) {
	n, err := p.Reader.Read(into)
	if n > 0 && bytes.IndexByte(into[:n], '\n') < 0 {
		p.midLine()
	}
	return n, err
}

func skipBanner(lines *bufio.Scanner) (greeted bool) {
	for skipped := 0; skipped < longestBanner && lines.Scan(); skipped += len(lines.Bytes()) + 1 {
		if lines.Text() == greeting {
			return true
		}
	}
	return false
}

// unreadable blames another protocol, if that is the cause.
func unreadable(line []byte, err error) error {
	if !bytes.HasSuffix(line, []byte("}")) && line != nil { // the link was cut within it
		return io.EOF
	}
	type versioned struct{ Update struct{ Protocol int } }
	if v, _ := fleet.Decode[versioned](line); v.Update.Protocol != 0 && v.Update.Protocol != fleet.Protocol {
		return fleet.CheckProtocol(v.Update.Protocol)
	}
	return fmt.Errorf("what it sent cannot be read: %w", err)
}

func (l *link) take(n *news) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if n.Update != nil {
		l.heard = n.Update.Sent
	}
	if asker := l.waiting[n.ID]; asker != nil && n.Reply != nil {
		asker <- *n.Reply
		delete(l.waiting, n.ID)
	}
}

// call is never repeated, on this link or the next.
func (l *link) call(ctx context.Context, request fleet.Request) (fleet.Reply, error) {
	replies := make(chan fleet.Reply, 1)
	l.mu.Lock()
	l.lastID++
	o := order{ID: l.lastID, Request: &request, Heard: l.heard}
	l.waiting[o.ID] = replies
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.waiting, o.ID)
	}()
	if err := ctx.Err(); err != nil {
		return fleet.Reply{}, err
	}
	if !l.post(o) {
		return fleet.Reply{}, notSent(&request, "it has stopped reading")
	}
	var err error
	select {
	case reply := <-replies:
		return reply, nil
	case <-ctx.Done():
		l.post(order{ID: o.ID, Cancel: true})
		err = ctx.Err()
	case <-l.down:
		if len(replies) > 0 {
			return <-replies, nil
		}
		err = errors.New("the link was lost")
	}
	if request.Access() == fleet.Acts {
		err = fmt.Errorf("it is not known whether this was done: %w", err)
	}
	return fleet.Reply{}, err
}

func notSent(request *fleet.Request, why string) error {
	if request.Access() == fleet.Acts {
		return &control.RefusedError{Reason: why}
	}
	return errors.New(why)
}
