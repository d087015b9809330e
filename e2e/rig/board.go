package rig

import (
	"fmt"
	"time"
)

// Board is the output of list --json. These types restate the documented contract. They are not shared with the
// product, so that a field renamed there fails here, as it would in a user's script.
type Board struct {
	Schema    int        `json:"schema"`
	Counts    Counts     `json:"counts"`
	Sessions  []Session  `json:"sessions"`
	Leftovers []Leftover `json:"leftovers"`
	Problems  []Problem  `json:"problems"`
}

// Counts is the number of sessions in each state.
type Counts struct {
	Waiting int `json:"waiting"`
	Working int `json:"working"`
	Idle    int `json:"idle"`
	Unknown int `json:"unknown"`
	Ended   int `json:"ended"`
}

// Session is a row of the board. A null string or time reads as the zero value.
type Session struct {
	ID         string     `json:"id"`
	Agent      string     `json:"agent"`
	Host       string     `json:"host"`
	Stale      bool       `json:"stale"`
	State      string     `json:"state"`
	Reason     string     `json:"reason"`
	Since      time.Time  `json:"since"`
	Prompt     *Prompt    `json:"prompt"`
	PID        *int       `json:"pid"`
	Link       string     `json:"link"`
	Terminal   *Terminal  `json:"terminal"`
	Run        *Run       `json:"run"`
	Cwd        string     `json:"cwd"`
	Project    string     `json:"project"`
	Branch     string     `json:"branch"`
	Title      string     `json:"title"`
	Model      string     `json:"model"`
	LastAction string     `json:"last_action"`
	Usage      *Usage     `json:"usage"`
	Context    *Context   `json:"context"`
	RSSBytes   *int64     `json:"rss_bytes"`
	Ports      []int      `json:"ports"`
	Processes  []Process  `json:"processes"`
	Subagents  []Subagent `json:"subagents"`
	Evidence   []Evidence `json:"evidence"` // only from show
}

// Evidence is one thing that flocktop saw.
type Evidence struct {
	Topic   string `json:"topic"`
	Decided bool   `json:"decided"`
}

// Prompt is what a waiting session asks.
type Prompt struct {
	ID         string `json:"id"`
	Text       string `json:"text"`
	Answerable bool   `json:"answerable"`
}

// Terminal is where a session runs.
type Terminal struct {
	Kind     string `json:"kind"`
	Server   string `json:"server"`
	Pane     string `json:"pane"`
	Location string `json:"location"`
	TTY      string `json:"tty"`
}

// Usage is a session's tokens and their cost.
type Usage struct {
	Input      int64    `json:"input"`
	CacheWrite int64    `json:"cache_write"`
	CacheRead  int64    `json:"cache_read"`
	Output     int64    `json:"output"`
	Total      int64    `json:"total"`
	CostUSD    *float64 `json:"cost_usd"`
}

// Context is how full the model's window is.
type Context struct {
	Used    int64 `json:"used"`
	Window  int64 `json:"window"`
	Percent int   `json:"percent"`
}

// Process is one that a session started.
type Process struct {
	PID     int    `json:"pid"`
	Command string `json:"command"`
}

// Subagent is an agent that a session started.
type Subagent struct {
	State   string `json:"state"`
	Outcome string `json:"outcome"`
}

// Problem is something that flocktop could not read.
type Problem struct {
	Source  string `json:"source"`
	Message string `json:"message"`
}

// IDs lists the sessions' ids in the board's order.
func (b Board) IDs() []string {
	var ids []string
	for _, s := range b.Sessions {
		ids = append(ids, s.ID)
	}
	return ids
}

func (b Board) session(id string) (Session, error) {
	for _, s := range b.Sessions {
		if s.ID == id {
			return s, nil
		}
	}
	return Session{}, fmt.Errorf("no session %s among %q", id, b.IDs())
}
