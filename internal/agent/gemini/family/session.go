// Package family is what Gemini CLI and its descendant Qwen Code still have in
// common: their tools, dialogs and message box, and a state that is told by the
// terminal. Their stores differ, and each has its own reader.
package family

import (
	"cmp"
	"os"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/usage"
)

// Chat is the part of a transcript's fold that both agents have.
type Chat struct {
	agent.Conversation
	Title   string
	Model   string
	Context int64 // the size of the last request
	Spent   usage.Tally
}

// Session is a stored session.
type Session struct {
	*Chat
	ID, Path string
	Written  time.Time
	// HidesCalls means that its format records a call only once that is over.
	HidesCalls bool
	// Lost means that the agent cannot load it again.
	Lost      bool
	Subagents []Subagent
}

// Subagent is one that a session started.
type Subagent struct {
	agent.Subagent
	Calls []agent.Call // those without a result
}

// EndSubagents ends those that were last heard of before a time, and so died with an earlier process.
func (s *Session) EndSubagents(before time.Time) {
	for i := range s.Subagents {
		if sub := &s.Subagents[i]; sub.LastActive.Before(before) {
			sub.State = board.Ended
		}
	}
}

// hasGrown reports whether its transcript has been written since this pass read it.
func (s *Session) hasGrown() bool {
	info, err := os.Stat(s.Path)
	return err == nil && info.ModTime().After(s.Written)
}

func (s *Session) hasRunningSubagent() bool {
	for i := range s.Subagents {
		if s.Subagents[i].State != board.Ended {
			return true
		}
	}
	return false
}

// Fill copies what the store knows into an observation. window is 0 if it is not known.
func (s *Session) Fill(o *agent.Observation, window int64) {
	s.Chat.Fill(&o.Session)
	o.ID, o.Transcript, o.Title, o.Model, o.Usage = s.ID, s.Path, cmp.Or(s.Title, s.FirstPrompt), s.Model, s.Spent.Usage()
	o.Context = agent.ContextOf(s.Context, window)
	flat := make([]agent.Subagent, len(s.Subagents))
	for i := range flat {
		flat[i] = s.Subagents[i].Subagent
	}
	o.Subagents = agent.SubagentTree(flat)
}

// Ended returns the observation of a session that no process has.
func (s *Session) Ended(now time.Time, window int64) agent.Observation {
	var o agent.Observation
	s.EndSubagents(now)
	s.Fill(&o, window)
	o.Link = board.Unlinked
	o.Signals = []agent.Signal{{Source: "transcript", State: board.Ended, Since: s.LastAt, Saw: "no process has it open"}}
	return o
}
