//go:build unix

package tui

import "golang.org/x/sys/unix"

// canSuspend is false without a shell's job control, as in a tmux popup. There the
// kernel drops the stop signal, and Bubble Tea would wait for ever to be resumed.
func canSuspend() bool {
	session, sessionErr := unix.Getsid(0)
	group, groupErr := unix.Getpgid(0)
	return sessionErr == nil && groupErr == nil && session != group
}
