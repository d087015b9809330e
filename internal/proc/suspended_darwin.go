package proc

import "golang.org/x/sys/unix"

// Suspended reports whether a process is stopped, as by Ctrl-Z.
func Suspended(pid int) bool {
	const stopped = 4 // SSTOP in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && info.Proc.P_stat == stopped
}
