// Package family is what Gemini CLI and its descendant Qwen Code still have in
// common: their tools, dialogs and message box, and a state that is told by the
// terminal. Their stores differ, and each has its own reader.
package family

import (
	"cmp"
	"os"
	"slices"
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

// Empty implements agent.Fold.
func (c *Chat) Empty() bool { return c.Phase == agent.Unstarted }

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
	board.Subagent
	Calls []agent.Call // those without a result
	// Parent is the id of the subagent that started it, if one did.
	Parent string
	Spent  usage.Tally // by itself alone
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
	o.Subagents, _ = s.tree("", 0)
}

// tree returns the subagents that a parent started, and what they and theirs have spent. Parents come before their children.
func (s *Session) tree(parent string, from int) (list []board.Subagent, all usage.Tally) {
	list = []board.Subagent{}
	for i := from; i < len(s.Subagents); i++ {
		sub := s.Subagents[i]
		if !slices.ContainsFunc(s.Subagents[:i], func(other Subagent) bool { return other.ID == sub.Parent }) {
			sub.Parent = ""
		}
		if sub.Parent == parent {
			children, spent := s.tree(sub.ID, i+1)
			spent.Merge(sub.Spent)
			all.Merge(spent)
			sub.Subagents, sub.Usage = children, spent.Usage()
			list = append(list, sub.Subagent)
		}
	}
	return list, all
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
