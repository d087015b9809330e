package bus

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/fleet"
	"github.com/flocktop/flocktop/internal/text"
)

// link is one connection to the server, and ends at its first fault. It never
// reconnects: the library would then send what it had held back, however old.
type link struct {
	*nats.Conn
	streams nats.JetStreamContext
	life    context.Context //nolint:containedctx // its cause is the fault
	end     context.CancelCauseFunc
}

var (
	errLinkClosed = errors.New("the connection was lost")
	// errStartOver ends a link for a new one, with nothing to report.
	errStartOver = errors.New("starting over")
)

// dial connects. The context bounds only that.
func (m *Member) dial(ctx context.Context) (*link, error) {
	l := new(link)
	l.life, l.end = context.WithCancelCause(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, func() { l.end(context.Cause(ctx)) })()

	sockets := &dialer{link: l, timeout: m.pace.patience}
	options, err := m.credentials()
	if err == nil {
		l.Conn, err = nats.Connect(m.settings.NATS.Reveal(), append(options,
			nats.Name("flocktop on "+m.name), nats.CustomInboxPrefix(m.subjects.inbox(m.name)),
			nats.NoReconnect(), nats.SyncQueueLen(partsAhead), nats.SetCustomDialer(sockets), nats.SkipHostLookup(),
			nats.Timeout(m.pace.patience), nats.FlusherTimeout(m.pace.patience), nats.PingInterval(m.pace.beat), nats.MaxPingsOutstanding(1),
			nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { l.end(err) }),
			nats.ClosedHandler(func(*nats.Conn) { l.end(errLinkClosed) }))...)
	}
	if errors.Is(err, nats.ErrNoServers) { // which hides the reason
		err = cmp.Or(sockets.lastFailure(), err)
	}
	if err == nil {
		l.streams, err = l.JetStream(nats.MaxWait(m.pace.patience))
	}
	if err != nil {
		l.end(err)
		return nil, err
	}
	context.AfterFunc(l.life, l.Close)
	return l, nil
}

// credentials reads the files anew for each connection, so that they can be replaced.
func (m *Member) credentials() (options []nats.Option, err error) {
	s := &m.settings
	if s.CA != "" {
		options = append(options, nats.RootCAs(s.CA))
	}
	if s.Cert != "" {
		options = append(options, nats.ClientCert(s.Cert, s.Key))
	}
	if s.Credentials == "" {
		return options, nil
	}
	content, err := files.Read(s.Credentials)
	if err != nil {
		return nil, fmt.Errorf("fleet.credentials: %w", err)
	}
	if bytes.Contains(content, []byte("NATS USER JWT")) {
		return append(options, nats.UserCredentials(s.Credentials)), nil
	}
	seed, err := nats.NkeyOptionFromSeed(s.Credentials)
	if err != nil {
		return nil, fmt.Errorf("fleet.credentials: %s holds neither a user's JWT nor an NKey seed", s.Credentials)
	}
	return append(options, seed), nil
}

func (l *link) close() { l.end(errLinkClosed) }

// fault prefers what broke the link to the error which that caused.
func (l *link) fault(err error) error {
	if errors.Is(err, nats.ErrConnectionClosed) || errors.Is(err, nats.ErrBadSubscription) || errors.Is(err, net.ErrClosed) {
		return cmp.Or(context.Cause(l.life), errLinkClosed)
	}
	return err
}

// dialer ties a socket to its link's life, so that a server which says nothing holds nobody up.
type dialer struct {
	link    *link
	timeout time.Duration

	mu      sync.Mutex
	failure error
}

func (d *dialer) Dial(network, address string) (net.Conn, error) {
	socket, err := (&net.Dialer{Timeout: d.timeout}).DialContext(d.link.life, network, address)
	if err != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.failure = err
		return nil, err
	}
	context.AfterFunc(d.link.life, func() { socket.Close() })
	return socket, nil
}

func (d *dialer) lastFailure() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.failure
}

// keepLinked runs work on one link after another, until it returns nil or the context ends. It tells failed why each ended.
func (m *Member) keepLinked(ctx context.Context, work func(*link) error, failed func(error)) {
	for pause := m.pace.firstRetry; ; pause = min(2*pause, m.pace.lastRetry) {
		began := time.Now()
		l, err := m.dial(ctx)
		if err == nil {
			err = l.fault(work(l))
			l.close()
		}
		if err == nil || ctx.Err() != nil {
			return
		}
		if !errors.Is(err, errStartOver) {
			failed(m.explain(err))
		}
		if l != nil && time.Since(began) > m.pace.lastRetry {
			pause = m.pace.firstRetry
		}
		// Out of step, or a whole fleet would meet a restarted server at once.
		if !fleet.Sleep(ctx, pause/2+rand.N(pause/2)) {
			return
		}
	}
}

// explain names the server, and what a user can do. A server's words are as untrusted as a host's.
func (m *Member) explain(err error) error {
	said := text.Line(err.Error(), 300)
	timeout, _ := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, nats.ErrAuthorization), errors.Is(err, nats.ErrNkeysNotSupported):
		said = "it refuses the credentials"
	case errors.Is(err, nats.ErrPermissionViolation):
		_, subject, _ := strings.Cut(said, "Violation for ")
		said = "it denies this user: " + subject
	case errors.Is(err, nats.ErrJetStreamNotEnabledForAccount):
		said = "this user may not read the bucket; on a machine that only publishes, set fleet.subscribe = false"
	case errors.Is(err, nats.ErrJetStreamNotEnabled), errors.Is(err, nats.ErrNoResponders):
		said = "it has no JetStream; start it with -js"
	case errors.Is(err, nats.ErrTimeout), timeout != nil && timeout.Timeout():
		said = "it does not answer"
	}
	return fmt.Errorf("%s: %s", m.settings.Servers(), said)
}
