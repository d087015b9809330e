// Package board is flocktop's vocabulary: what is known about the agent sessions at one instant.
//
// A Board is never changed once it is published, and all its text is safe to print.
// An empty string, a zero time, a zero pid or a nil pointer means "not known".
package board

import (
	"reflect"
	"slices"
	"time"
)

// Board is every session at one instant.
type Board struct {
	At        time.Time
	Sessions  []Session  // in the order of Compare
	Leftovers []Leftover // in the order of their pids; nil if they were not looked for
	Load      *Load      // of the whole machine, if that was asked for
	Limits    []Limit    // of the plans in use; nil if they were not asked for
	Problems  []Problem  // what could not be read, and makes the board less complete
	Notes     []Problem  // oddities that the board survived; for doctor
	Places    []Place    // where sessions were looked for
	Hosts     []Host     // the other machines, by name
}

// Problem names something that could not be read, and why.
type Problem struct {
	Host    string
	Source  string // an agent, a terminal, "processes", "cache", ...
	Message string
}

// Place is somewhere that sessions were looked for.
type Place struct {
	Source string // an agent, a terminal or "processes"
	Path   string // a folder or a socket; empty for the process table
	Found  bool
	Detail string // "412 processes", "no such folder"
}

// NoSuchFolder is the Detail of a Place that is not there.
const NoSuchFolder = "no such folder"

// Counts is the number of sessions in each state.
type Counts struct {
	Waiting, Working, Idle, Unknown, Ended int
}

// Counts counts the board's sessions by state.
func (b *Board) Counts() Counts {
	var c Counts
	for i := range b.Sessions {
		switch b.Sessions[i].State {
		case Waiting:
			c.Waiting++
		case Working:
			c.Working++
		case Idle:
			c.Idle++
		case Unknown:
			c.Unknown++
		case Ended:
			c.Ended++
		}
	}
	return c
}

// Live returns a board without the sessions that have ended.
func (b *Board) Live() *Board { return b.Filter(func(s *Session) bool { return s.State != Ended }) }

// Filter returns a board with only the sessions that keep accepts. It may share them with this one.
func (b *Board) Filter(keep func(*Session) bool) *Board {
	filtered := *b
	filtered.Sessions = nil
	kept := make([]int, 0, len(b.Sessions))
	for i := range b.Sessions {
		if keep(&b.Sessions[i]) {
			kept = append(kept, i)
		}
	}
	if len(kept) == len(b.Sessions) { // a large fleet's sessions take megabytes to copy
		filtered.Sessions = slices.Clip(b.Sessions)
		return &filtered
	}
	filtered.Sessions = slices.Grow(filtered.Sessions, len(kept))
	for _, i := range kept {
		filtered.Sessions = append(filtered.Sessions, b.Sessions[i])
	}
	return &filtered
}

// SameSessions reports whether nothing differs. It looks first at what changes most, which spares the slow comparison.
func SameSessions(a, b []Session) bool {
	return slices.EqualFunc(a, b, func(a, b Session) bool { return a.LastActive.Equal(b.LastActive) }) && reflect.DeepEqual(a, b)
}

// Load is how busy the whole machine is.
type Load struct {
	CPUPercent  *float64 // 100 is all cores
	Cores       int
	MemoryUsed  int64
	MemoryTotal int64
}
