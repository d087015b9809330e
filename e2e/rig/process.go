package rig

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// process is a row of the sandbox's process table, read without any of flocktop's code.
type process struct {
	pid, parent int
	state       string
	program     string // the executable's file name. The process's own name is for a moment that of its launcher script.
	command     string
}

func processes() []process {
	entries, _ := os.ReadDir("/proc")
	var all []process
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if p, alive := readProcess(pid); alive {
				all = append(all, p)
			}
		}
	}
	slices.SortFunc(all, func(a, b process) int { return a.pid - b.pid })
	return all
}

func readProcess(pid int) (p process, alive bool) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return p, false
	}
	afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
	if _, err := fmt.Sscan(string(afterName), &p.state, &p.parent); err != nil {
		return p, false
	}
	executable, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	p.pid, p.program = pid, path.Base(executable)
	argv, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	p.command = strings.TrimSpace(strings.ReplaceAll(string(argv), "\x00", " "))
	return p, p.state != "Z"
}

// nearestDescendant finds the process of that program that is fewest generations below root.
func nearestDescendant(root int, program string) (pid int, found bool) {
	all := processes()
	for queue := []int{root}; len(queue) > 0; queue = queue[1:] {
		for _, p := range all {
			if p.parent != queue[0] {
				continue
			}
			if p.program == program {
				return p.pid, true
			}
			queue = append(queue, p.pid)
		}
	}
	return 0, false
}

func describeProcesses() string {
	var table strings.Builder
	for _, p := range processes() {
		fmt.Fprintf(&table, "%5d %5d %s %.200s\n", p.pid, p.parent, p.state, p.command)
	}
	return table.String()
}

// PIDOf waits for a process with exactly this command line.
func (w *World) PIDOf(command string) (pid int) {
	w.Helper()
	w.Until(func() error {
		for _, p := range processes() {
			if p.command == command {
				pid = p.pid
				return nil
			}
		}
		return fmt.Errorf("no process runs %q", command)
	})
	return pid
}

// Signal sends a signal, such as "STOP", to a process.
func (w *World) Signal(pid int, signal string) {
	w.Helper()
	w.Run("bash", "-c", fmt.Sprintf("kill -%s %d", signal, pid))
}

// UntilGone waits for a process to end.
func (w *World) UntilGone(pid int) {
	w.Helper()
	w.Until(func() error {
		if p, alive := readProcess(pid); alive {
			return fmt.Errorf("process %d still runs %q", pid, p.command)
		}
		return nil
	})
}

// Kill ends a process as a crash would.
func (w *World) Kill(pid int) {
	w.Helper()
	w.Signal(pid, "KILL")
	w.UntilGone(pid)
}
