package wire

import (
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// LiveSession is a session as it is pushed to a page.
type LiveSession struct {
	Session
	LastPrompt *string `json:"last_prompt"`
	LastReply  *string `json:"last_reply"`
	ResumeLine *string `json:"resume_line"`
}

// FromLiveSession converts a session.
func FromLiveSession(s *board.Session) LiveSession {
	live := LiveSession{Session: fromSession(s), LastPrompt: known(s.LastPrompt), LastReply: known(s.LastReply)}
	if s.Resume != nil {
		live.ResumeLine = new(s.Resume.Line())
	}
	return live
}

// Surroundings is all of a pushed board but its time and its sessions.
type Surroundings struct {
	Schema    int        `json:"schema"`
	Counts    Counts     `json:"counts"`
	Leftovers []Leftover `json:"leftovers"`
	Limits    []Limit    `json:"limits"`
	Problems  []Problem  `json:"problems"`
	Hosts     []Host     `json:"hosts"`
	Load      *Load      `json:"load"`
	Quiet     *Quiet     `json:"quiet"`
}

// Load is how busy the machine is.
type Load struct {
	CPUPercent  *float64 `json:"cpu_percent"`
	Cores       int      `json:"cores"`
	MemoryUsed  int64    `json:"memory_used"`
	MemoryTotal int64    `json:"memory_total"`
}

// Quiet says until when alerts are held.
type Quiet struct {
	Until *string `json:"until"`
}

// FromSurroundings converts them. Hidden sessions are not counted, and kept leftovers are listed.
func FromSurroundings(b *board.Board, quietUntil time.Time, quiet bool) Surroundings {
	out := Surroundings{
		Schema: Schema, Counts: Counts(b.Filter(func(s *board.Session) bool { return !s.Hidden }).Counts()),
		Leftovers: FromLeftovers(b.Leftovers), Limits: FromLimits(b.Limits), Problems: FromProblems(b.Problems), Hosts: FromHosts(b.Hosts),
	}
	if l := b.Load; l != nil {
		out.Load = &Load{tenths(l.CPUPercent), l.Cores, l.MemoryUsed, l.MemoryTotal}
	}
	if quiet {
		out.Quiet = &Quiet{moment(quietUntil)}
	}
	return out
}
