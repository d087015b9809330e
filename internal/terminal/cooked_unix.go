//go:build linux || darwin

package terminal

import "golang.org/x/sys/unix"

// Cooked reports whether a terminal is known to gather whole lines, as it does while no program reads its keys.
// What is typed then stays there until something reads it, which is most often the shell.
func Cooked(tty string) bool {
	fd, err := unix.Open(tty, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(fd) }()
	modes, err := unix.IoctlGetTermios(fd, getModes)
	return err == nil && modes.Lflag&unix.ICANON != 0
}
