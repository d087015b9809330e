//go:build unix && !linux

package terminal

import "syscall"

// apart keeps a lasting client off our terminal, where it would pass for a user's.
func apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
