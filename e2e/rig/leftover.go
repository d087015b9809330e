package rig

import (
	"fmt"
	"slices"
)

// Leftover is a tree of processes that a dead session left.
type Leftover struct {
	PID     int    `json:"pid"`
	Session string `json:"session"`
	Title   string `json:"title"`
	Reason  string `json:"reason"`
	Certain bool   `json:"certain"`
}

// ExpectLeftovers waits until the leftovers are these, in any order.
func (w *World) ExpectLeftovers(want ...Leftover) {
	w.Helper()
	slices.SortFunc(want, func(a, b Leftover) int { return a.PID - b.PID })
	w.ExpectBoard(func(b Board) error {
		if !slices.Equal(b.Leftovers, want) {
			return fmt.Errorf("the leftovers are %+v, want %+v", b.Leftovers, want)
		}
		return nil
	})
}

// StillRuns ends the story unless a process is alive.
func (w *World) StillRuns(pid int) {
	w.Helper()
	if _, alive := readProcess(pid); !alive {
		w.Fatalf("process %d has ended", pid)
	}
}

// NoneRuns ends the story if a process has this command line.
func (w *World) NoneRuns(command string) {
	w.Helper()
	if slices.ContainsFunc(processes(), func(p process) bool { return p.command == command }) {
		w.Fatalf("%q still runs", command)
	}
}

// HasOne checks that there is one session, and that it passes the checks.
func (b Board) HasOne(checks ...Check) error {
	if len(b.Sessions) != 1 {
		return fmt.Errorf("the sessions are %q, want one", b.IDs())
	}
	return b.check(b.Sessions[0].ID, checks)
}
