package notify

import (
	"context"

	"github.com/flocktop/flocktop/internal/config"
)

// desktop is the system's own notifications, by the best route that it has at the time.
type desktop struct {
	choice string
	getenv func(string) string
	bus    bus
}

func (d *desktop) choose() (route, error) {
	for _, r := range []struct {
		name    string
		route   route
		present func() bool
	}{
		{"terminal-notifier", terminalNotifier{d.getenv}, func() bool { return installed("terminal-notifier") }},
		{"osascript", osascript{}, func() bool { return installed("osascript") }},
		{"toast", toast{}, func() bool { return installed(powerShell) }}, // before D-Bus: WSL has a bus, but no desktop on it
		{"dbus", &d.bus, func() bool { return d.bus.address() != "" }},
	} {
		if (d.choice == r.name || d.choice == config.Auto) && r.present() {
			return r.route, nil
		}
	}
	if d.choice == config.Auto {
		return nil, absentError("no desktop")
	}
	return nil, absentError(d.choice + " is not available here")
}

// inView reports whether the user is likely to see what is sent to this desktop.
func (d *desktop) inView() bool {
	r, err := d.choose()
	return err == nil && d.getenv("SSH_CONNECTION") == "" && (r != &d.bus || d.getenv("DISPLAY")+d.getenv("WAYLAND_DISPLAY") != "")
}

func (d *desktop) probe(ctx context.Context) (string, error) {
	r, err := d.choose()
	if err != nil {
		return "", err
	}
	return r.probe(ctx)
}

func (d *desktop) send(ctx context.Context, a Alert, receipt string) (string, error) {
	r, err := d.choose()
	if err != nil {
		return "", err
	}
	return r.send(ctx, a, receipt)
}

func (d *desktop) withdraw(ctx context.Context, receipt string) error {
	r, err := d.choose()
	if w, ok := r.(withdrawer); ok {
		return w.withdraw(ctx, receipt)
	}
	return err
}

func (d *desktop) Close() error { return d.bus.Close() }
