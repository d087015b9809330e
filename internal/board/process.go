package board

import (
	"slices"
	"time"
)

// Process is one process that a session started.
type Process struct {
	PID, PPID  int
	Start      uint64 // with the pid, it names the process for good
	StartedAt  time.Time
	Command    string
	CPUPercent *float64
	RSSBytes   int64
	Ports      []int // nil if they could not be read
	Defunct    bool
	// Evidence is why it is its session's, if it is the top of a tree that the session detached.
	Evidence string
	Remote   string // the host that runs it, if that is not this machine
}

// Subtree returns the process with this pid and those below it, of a list that has parents before their children. It is nil if there is none.
func Subtree(processes []Process, pid int) (tree []Process) {
	inside := map[int]bool{}
	for _, p := range processes {
		if p.PID == pid || inside[p.PPID] {
			inside[p.PID], tree = true, append(tree, p)
		}
	}
	return tree
}

// Holding is what some processes hold.
type Holding struct {
	Processes int
	RSSBytes  int64
	Ports     []int
}

// Add counts more processes.
func (h *Holding) Add(processes ...Process) {
	for i := range processes {
		h.Processes++
		h.RSSBytes += processes[i].RSSBytes
		h.Ports = append(h.Ports, processes[i].Ports...)
	}
	slices.Sort(h.Ports)
	h.Ports = slices.Compact(h.Ports)
}
