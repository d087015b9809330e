//go:build unix

package control

import (
	"os"
	"strconv"
	"syscall"
)

// lowerPriority lets everything else go first. A failure costs only that.
func lowerPriority() {
	const nicest = 19
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, nicest)
	// On Linux each thread has its own, and hands it to those that it starts.
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		if id, err := strconv.Atoi(thread.Name()); err == nil {
			_ = syscall.Setpriority(syscall.PRIO_PROCESS, id, nicest)
		}
	}
}
