package bus

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"

	"github.com/nats-io/nats.go"

	"github.com/flocktop/flocktop/internal/text"
)

// Findings is what doctor says of the server.
type Findings struct {
	Server   string // "nats-server 2.9.10, encrypted"; empty if it was not reached
	Problems []error
	Notes    []string
}

// Name is this machine's in the fleet.
func (m *Member) Name() string { return m.name }

// Examine tries whatever the settings call for, and writes no key.
func (m *Member) Examine(ctx context.Context) (f Findings) {
	check := func(try func(*link) error) {
		if err := m.onOwnLink(ctx, try); err != nil {
			f.Problems = append(f.Problems, m.explain(err))
		}
	}
	if check(f.connection); f.Server == "" {
		return f
	}
	if m.settings.Subscribe {
		check(func(l *link) error { return f.bucket(m, l) })
	}
	if m.settings.Publish {
		check(m.mayPublish)
	}
	f.Problems = slices.CompactFunc(f.Problems, func(a, b error) bool { return a.Error() == b.Error() })
	return f
}

// onOwnLink gives a check a link, as what the server denies ends one.
func (m *Member) onOwnLink(ctx context.Context, check func(*link) error) error {
	l, err := m.dial(ctx)
	if err != nil {
		return err
	}
	defer l.close()
	defer context.AfterFunc(ctx, l.close)()
	return l.fault(check(l))
}

func (f *Findings) connection(l *link) error {
	f.Server = "nats-server " + text.Line(l.ConnectedServerVersion(), 40)
	host, _, _ := net.SplitHostPort(l.ConnectedAddr())
	if _, err := l.TLSConnectionState(); err == nil {
		f.Server += ", encrypted"
	} else if address, _ := netip.ParseAddr(host); !address.IsLoopback() {
		f.Notes = append(f.Notes, "the connection is not encrypted; give the server a certificate, and use tls://")
	}
	if !l.AuthRequired() {
		f.Notes = append(f.Notes, "the server asks for no credentials, so whoever reaches it can do all that a board or a host can")
	}
	return nil
}

func (f *Findings) bucket(m *Member, l *link) error {
	bucket, err := m.openBucket(l)
	if err != nil {
		return err
	}
	if bucket.Config.AllowRollup {
		f.Notes = append(f.Notes, "the bucket allows roll-ups, with which any host can erase the others' keys; delete it, and flocktop makes its own")
	}
	if life := bucket.Config.MaxAge; life != 0 && life < keyLife {
		return fmt.Errorf("the bucket keeps a key for %v, and idle sessions need %v; delete it, and flocktop makes its own", life, keyLife)
	}
	_, err = l.streams.SubscribeSync(m.subjects.keys()+">", nats.BindStream(m.subjects.stream()), nats.OrderedConsumer(), nats.DeliverNew())
	return err
}

func (m *Member) mayPublish(l *link) error {
	if _, err := l.SubscribeSync(m.subjects.ask(m.name, "doctor", "*")); err != nil {
		return err
	}
	if err := l.Publish(m.subjects.reply(m.name, "doctor"), nil); err != nil {
		return err
	}
	_, err := m.headRevision(l)
	if err == nil {
		err = l.LastError() // a denial comes before that answer, but its handler may run later
	}
	return err
}
