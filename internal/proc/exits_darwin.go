package proc

import (
	"errors"

	"golang.org/x/sys/unix"
)

// noticing adds a kqueue that tells of exits. It is made on first use.
type noticing struct {
	*macos
	queue int
	exits chan struct{}
}

// Exits implements ExitNotifier. If the system refuses, the next poll finds the exit.
func (n *noticing) Exits(pids []int) <-chan struct{} {
	if n.exits == nil {
		var err error
		if n.queue, err = unix.Kqueue(); err != nil { // no child inherits one
			return nil
		}
		n.exits = make(chan struct{}, 1)
		n.change(unix.Kevent_t{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD})
		go relayExits(n.queue, n.exits)
	}
	for _, pid := range pids {
		n.change(unix.Kevent_t{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD | unix.EV_ONESHOT, Fflags: unix.NOTE_EXIT})
	}
	return n.exits
}

func (n *noticing) change(event unix.Kevent_t) {
	_, _ = unix.Kevent(n.queue, []unix.Kevent_t{event}, nil, nil)
}

func (n *noticing) Close() error {
	if n.exits != nil {
		n.change(unix.Kevent_t{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER})
		n.exits = nil
	}
	return nil
}

// relayExits runs until Close, and then closes the queue.
func relayExits(queue int, exits chan<- struct{}) {
	for events := make([]unix.Kevent_t, 1); ; {
		switch _, err := unix.Kevent(queue, nil, events, nil); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return
		case events[0].Filter == unix.EVFILT_USER:
			_ = unix.Close(queue)
			return
		default:
			select {
			case exits <- struct{}{}:
			default:
			}
		}
	}
}
