package terminal

import "syscall"

// apart keeps a lasting client off our terminal, where it would pass for a user's, and ends it with us.
func apart() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}
