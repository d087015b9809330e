//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// cpuSpent is the time that a process, and the children that it waited for, had run when it ended.
// The kernel splits an exact total into user and system time, so their sum is exact.
func cpuSpent(ended *os.ProcessState) time.Duration { return ended.UserTime() + ended.SystemTime() }

// cpuClock is the time that a live process has run, in all its threads. See clock_getcpuclockid(3).
func cpuClock(pid int) (time.Duration, error) {
	const schedulerClock = 2
	var now unix.Timespec
	if err := unix.ClockGettime(int32(^pid<<3|schedulerClock), &now); err != nil {
		return 0, fmt.Errorf("read the CPU clock of process %d: %w", pid, err)
	}
	return time.Duration(now.Nano()), nil
}

// cpuOfReaped is the time of the children that a live process has waited for.
// Its two parts, cutime and cstime in proc_pid_stat(5), are each rounded down to 10 ms.
func cpuOfReaped(pid int) (time.Duration, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	const cutime = 13 // counted from the field after the name
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	user, userErr := strconv.Atoi(fields[cutime])
	system, systemErr := strconv.Atoi(fields[cutime+1])
	return time.Duration(user+system) * 10 * time.Millisecond, errors.Join(userErr, systemErr)
}

// cpuOfDescendants is the time run by the descendants that a process has not waited for yet.
func cpuOfDescendants(pid int) time.Duration {
	children := map[int][]int{}
	folders, _ := filepath.Glob("/proc/[0-9]*") // only a bad pattern fails
	for _, folder := range folders {
		child, _ := strconv.Atoi(filepath.Base(folder))
		if parent, err := statusNumber(child, "PPid"); err == nil {
			children[parent] = append(children[parent], child)
		}
	}
	var total time.Duration
	for queue := children[pid]; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		spent, _ := cpuClock(queue[0]) // if it has gone, its parent's accounts have it
		total += spent
	}
	return total
}

// peakRSS is in bytes. The figure in rusage would not do: it starts at the size of the parent.
func peakRSS(pid int) (int, error) {
	kibibytes, err := statusNumber(pid, "VmHWM")
	return kibibytes << 10, err
}

// statusNumber reads a field of proc_pid_status(5).
func statusNumber(pid int, field string) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	_, rest, found := bytes.Cut(status, []byte("\n"+field+":"))
	if !found {
		return 0, fmt.Errorf("process %d has no %s", pid, field)
	}
	return strconv.Atoi(strings.Fields(string(rest))[0])
}
