//go:build !unix

package terminal

import "syscall"

func apart() *syscall.SysProcAttr { return nil }
