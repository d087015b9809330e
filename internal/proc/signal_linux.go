package proc

import (
	"errors"

	"golang.org/x/sys/unix"
)

// Signal opens a pidfd first and checks the start time after, so that the two are sure to be one process.
func (l *linux) Signal(id ID, signal Signal) error {
	number := unix.SignalNum("SIG" + string(signal))
	if id.PID <= 1 || number == 0 {
		return unix.EINVAL
	}
	handle, err := unix.PidfdOpen(id.PID, 0)
	// Before Linux 5.3, and under some container filters, the check just before must do.
	bare := errors.Is(err, unix.ENOSYS) || errors.Is(err, unix.EPERM)
	switch {
	case errors.Is(err, unix.EINVAL): // the pid is now a thread's
		return ErrGone
	case err != nil && !bare:
		return classify(err)
	case err == nil:
		defer func() { _ = unix.Close(handle) }()
	}
	switch stat, err := l.Stat(id.PID); {
	case err != nil:
		return err
	case stat.ID != id:
		return ErrGone
	case bare:
		return classify(unix.Kill(id.PID, number))
	}
	return classify(unix.PidfdSendSignal(handle, number, nil, 0))
}
