//go:build unix

package control

import (
	"os"
	"strconv"
	"syscall"
)

// lowerPriority lets everything else go first. A failure costs only that.
func lowerPriority() {
	const nice = 10 // at 19, a busy machine would starve it while it holds the ledger
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, nice)
	// On Linux each thread has its own, and hands it to those that it starts.
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		if id, err := strconv.Atoi(thread.Name()); err == nil {
			_ = syscall.Setpriority(syscall.PRIO_PROCESS, id, nice)
		}
	}
}
