package terminal

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/flocktop/flocktop/internal/proc"
)

// x11 is any window manager that follows the Extended Window Manager Hints.
type x11 struct{}

func (x11) kind() string { return "x11" }

// address leaves out a display on the network, whose windows have another machine's pids.
func (x11) address(p *proc.Process) string {
	if display := given(p, "DISPLAY"); strings.HasPrefix(display, ":") {
		return display
	}
	return ""
}

func (x11) windows(ctx context.Context, display string, _ *proc.Process) ([]window, error) {
	return onDisplay(ctx, display, func(x xConn) ([]window, error) {
		var windows []window
		active := x.number(x.root, "_NET_ACTIVE_WINDOW")
		for list := x.property(x.root, "_NET_CLIENT_LIST"); len(list) >= 4; list = list[4:] {
			id := xgb.Get32(list)
			w := xproto.Window(id)
			title := x.property(w, "_NET_WM_NAME")
			if len(title) == 0 {
				title = x.property(w, "WM_NAME")
			}
			windows = append(windows, window{
				id: strconv.FormatUint(uint64(id), 10), pid: int(x.number(w, "_NET_WM_PID")), title: string(title), focused: id == active,
			})
		}
		return windows, nil
	})
}

func (x11) raise(ctx context.Context, display string, w window) error {
	id, err := strconv.ParseUint(w.id, 10, 32)
	if err != nil {
		return err
	}
	_, err = onDisplay(ctx, display, func(x xConn) ([]window, error) {
		const fromPager, allDesktops = 2, 0xffffffff // a pager's wish is the user's, and is not taken for focus stealing
		target := xproto.Window(id)
		if on := x.property(target, "_NET_WM_DESKTOP"); len(on) == 4 && xgb.Get32(on) != allDesktops {
			_ = x.request(x.root, "_NET_CURRENT_DESKTOP", xgb.Get32(on)) // the next one fails too, if it matters
		}
		return nil, x.request(target, "_NET_ACTIVE_WINDOW", fromPager)
	})
	return err
}

type xConn struct {
	*xgb.Conn
	root  xproto.Window
	atoms map[string]xproto.Atom
}

// onDisplay works in the background, as the library cannot give up on a server that hangs.
func onDisplay(ctx context.Context, display string, work func(xConn) ([]window, error)) ([]window, error) {
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	var windows []window
	done := make(chan error, 1)
	go func() {
		xgb.Logger.SetOutput(io.Discard)
		conn, err := xgb.NewConnDisplay(display)
		if err == nil {
			defer conn.Close()
			windows, err = work(xConn{conn, xproto.Setup(conn).DefaultScreen(conn).Root, map[string]xproto.Atom{}})
		}
		done <- err
	}()
	select {
	case err := <-done:
		return windows, err
	case <-ctx.Done():
		return nil, fmt.Errorf("display %s %w", display, errNoAnswer)
	}
}

func (x xConn) atom(name string) xproto.Atom {
	if x.atoms[name] == 0 {
		if reply, err := xproto.InternAtom(x.Conn, false, uint16(len(name)), name).Reply(); err == nil && reply != nil { //nolint:gosec // short constants
			x.atoms[name] = reply.Atom
		}
	}
	return x.atoms[name]
}

// property is empty if the window lacks it, or has just closed.
func (x xConn) property(w xproto.Window, name string) []byte {
	const mostWords = 1 << 16
	reply, err := xproto.GetProperty(x.Conn, false, w, x.atom(name), xproto.GetPropertyTypeAny, 0, mostWords).Reply()
	if err != nil || reply == nil {
		return nil
	}
	return reply.Value
}

func (x xConn) number(w xproto.Window, name string) uint32 {
	if value := x.property(w, name); len(value) >= 4 {
		return xgb.Get32(value)
	}
	return 0
}

// request asks the window manager to change a property.
func (x xConn) request(w xproto.Window, name string, value uint32) error {
	event := xproto.ClientMessageEvent{
		Format: 32, Window: w, Type: x.atom(name), Data: xproto.ClientMessageDataUnionData32New([]uint32{value, 0, 0, 0, 0}),
	}
	const mask = xproto.EventMaskSubstructureRedirect | xproto.EventMaskSubstructureNotify
	return xproto.SendEventChecked(x.Conn, false, x.root, mask, string(event.Bytes())).Check()
}
