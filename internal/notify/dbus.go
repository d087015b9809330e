package notify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"

	"github.com/flocktop/flocktop/internal/lang"
)

const (
	notifications     = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
	clickAction       = "default"

	errNoService = absentError("no notification service on D-Bus")
)

// bus is the Linux desktop. It connects for the first alert, and stays for the click.
type bus struct {
	getenv func(string) string
	jump   func(Subject) error

	mu     sync.Mutex
	conn   *dbus.Conn
	hangUp context.CancelFunc
	shown  map[uint32]Subject
}

// address never starts a bus, as the library's own search would.
func (b *bus) address() string {
	if address := b.getenv("DBUS_SESSION_BUS_ADDRESS"); address != "" && address != "autolaunch:" {
		return address
	}
	if folder := b.getenv("XDG_RUNTIME_DIR"); folder != "" {
		if _, err := os.Stat(filepath.Join(folder, "bus")); err == nil {
			return "unix:path=" + dbus.EscapeBusAddressValue(filepath.Join(folder, "bus"))
		}
	}
	return ""
}

func (b *bus) connect(ctx context.Context) (*dbus.Conn, error) {
	b.mu.Lock()
	conn := b.conn
	b.mu.Unlock()
	if conn != nil && conn.Connected() {
		return conn, nil
	}
	life, hangUp := context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, hangUp)() // the handshake has no deadline of its own
	conn, err := dbus.Connect(b.address(), dbus.WithContext(life))
	if err == nil {
		err = conn.AddMatchSignalContext(ctx, dbus.WithMatchSender(notifications), dbus.WithMatchInterface(notifications))
	}
	if err != nil {
		hangUp()
		return nil, absentError("cannot reach D-Bus: " + err.Error())
	}
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	go b.listen(conn, signals)

	b.mu.Lock()
	defer b.mu.Unlock()
	b.conn, b.hangUp, b.shown = conn, hangUp, map[uint32]Subject{}
	return conn, nil
}

// listen ends with the connection.
func (b *bus) listen(conn *dbus.Conn, signals <-chan *dbus.Signal) {
	for signal := range signals {
		if len(signal.Body) != 2 {
			continue
		}
		id, _ := signal.Body[0].(uint32)
		b.mu.Lock()
		subject, ours := b.shown[id]
		if signal.Name == notifications+".NotificationClosed" {
			delete(b.shown, id)
		}
		b.mu.Unlock()
		if ours && signal.Name == notifications+".ActionInvoked" && signal.Body[1] == clickAction {
			b.click(conn, subject)
		}
	}
}

// click answers a jump that failed where the user is looking: on the desktop.
func (b *bus) click(conn *dbus.Conn, subject Subject) {
	if err := b.jump(subject); err != nil {
		ctx, cancel := context.WithTimeout(context.Background(), sendPatience)
		defer cancel()
		_, _ = b.notify(ctx, conn, Alert{Title: lang.T("Cannot go to {0}", subject.Label), Body: err.Error()}, 0) // there is nobody else to tell
	}
}

func (b *bus) probe(ctx context.Context) (string, error) {
	conn, err := b.connect(ctx)
	if err != nil {
		return "", err
	}
	var name, vendor, version, spec string
	err = service(conn).CallWithContext(ctx, notifications+".GetServerInformation", 0).Store(&name, &vendor, &version, &spec)
	return "D-Bus, to " + name, explainBus(err)
}

func (b *bus) send(ctx context.Context, a Alert, receipt string) (string, error) {
	conn, err := b.connect(ctx)
	if err != nil {
		return "", err
	}
	id, err := b.notify(ctx, conn, a, idIn(ctx, conn, receipt))
	if err != nil {
		return "", explainBus(err)
	}
	return issuer(ctx, conn) + strconv.FormatUint(uint64(id), 10), nil
}

func (b *bus) notify(ctx context.Context, conn *dbus.Conn, a Alert, replaces uint32) (id uint32, err error) {
	var abilities []string
	if err := service(conn).CallWithContext(ctx, notifications+".GetCapabilities", 0).Store(&abilities); err != nil {
		return 0, err
	}
	if slices.Contains(abilities, "body-markup") { // a title is never markup
		a.Body = escapeAngles(a.Body)
	}
	var actions []string
	if slices.Contains(abilities, "actions") && len(a.Subjects) > 0 && b.jump != nil {
		actions = []string{clickAction, lang.T("Go there")}
	}
	const normalUrgency, usualTimeout = byte(1), int32(-1)
	err = service(conn).CallWithContext(ctx, notifications+".Notify", 0, "flocktop", replaces, "utilities-terminal",
		strings.ToValidUTF8(a.Title, "\ufffd"), strings.ToValidUTF8(a.Body, "\ufffd"), actions,
		map[string]dbus.Variant{"urgency": dbus.MakeVariant(normalUrgency)}, usualTimeout).Store(&id)
	if err == nil && actions != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.shown[id] = a.first()
	}
	return id, err
}

func (b *bus) withdraw(ctx context.Context, receipt string) error {
	conn, err := b.connect(ctx)
	if err != nil {
		return err
	}
	if id := idIn(ctx, conn, receipt); id != 0 {
		return service(conn).CallWithContext(ctx, notifications+".CloseNotification", 0, id).Err
	}
	return nil
}

func (b *bus) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.hangUp != nil {
		b.hangUp()
	}
	return nil
}

func service(conn *dbus.Conn) dbus.BusObject { return conn.Object(notifications, notificationsPath) }

// issuer names this run of the service on this run of the bus. To a later one, an id means another program's notification.
func issuer(ctx context.Context, conn *dbus.Conn) string {
	var busID, owner string
	_ = conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetId", 0).Store(&busID)
	_ = conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetNameOwner", 0, notifications).Store(&owner)
	return busID + owner + "/"
}

// idIn returns the notification that a receipt names, or 0 if that is gone with its issuer.
func idIn(ctx context.Context, conn *dbus.Conn, receipt string) uint32 {
	if receipt == "" {
		return 0
	}
	id, _ := strconv.ParseUint(strings.TrimPrefix(receipt, issuer(ctx, conn)), 10, 32)
	return uint32(id)
}

func explainBus(err error) error {
	refusal, _ := errors.AsType[dbus.Error](err)
	switch name := strings.TrimPrefix(refusal.Name, "org.freedesktop.DBus.Error."); {
	case err == nil:
		return nil
	case name == "ServiceUnknown", name == "NameHasNoOwner", strings.HasPrefix(name, "Spawn."): // as with no display
		return errNoService
	}
	return &passingError{error: fmt.Errorf("D-Bus: %w", err)}
}
