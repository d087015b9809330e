package board

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// Team is what transcripts tell of a session's subagents, beyond what is on the board.
type Team struct {
	Capacity    *int                  // how many may run at once, if the agent says
	Delegations map[string]Delegation // by subagent id, to any depth
}

// Delegation is what passed between a subagent and its parent.
type Delegation struct {
	Goal     string  // what the parent had been asked when it started this one
	Messages []Entry // the assignment first; an empty From or To is the subagent
	Result   string  // its final answer
	Problem  string  // why some of this could not be read
}

// Parent is the From or To of a message between a subagent and whoever started it.
const Parent = "parent"

// TeamCounts counts subagents, to any depth.
type TeamCounts struct {
	Started, Running, Finished int
}

// CountTeam counts subagents, to any depth.
func CountTeam(subagents []Subagent) (c TeamCounts) {
	for i := range subagents {
		below := CountTeam(subagents[i].Subagents)
		c.Started, c.Running = c.Started+below.Started+1, c.Running+below.Running
		if subagents[i].State == Working || subagents[i].State == Waiting {
			c.Running++
		}
	}
	c.Finished = c.Started - c.Running
	return c
}

// Open returns one of the session's own subagents as a session, which can be read but not acted on.
func (s *Session) Open(sub *Subagent) *Session {
	return &Session{
		ID: s.qualified(s.Agent + ":" + sub.ID), Agent: s.Agent, Host: s.Host, Remote: s.Remote, Stale: s.Stale,
		Parent: s.ID, SubagentOf: cmp.Or(s.SubagentOf, s.ID),
		State: sub.State, Reason: Reason(sub.Outcome), StartedAt: sub.StartedAt, LastActive: sub.LastActive, Link: Unlinked,
		Cwd: s.Cwd, Project: s.Project, Branch: s.Branch, Version: s.Version, Setup: s.Setup,
		Title: cmp.Or(sub.Task, sub.Name), Model: sub.Model, Transcript: sub.Transcript,
		Todo: sub.Todo, Usage: sub.Usage, Subagents: sub.Subagents, Ports: []int{},
	}
}

// ErrNoSubagent means that no subagent has the name asked for.
var ErrNoSubagent = errors.New("no such subagent")

// FindSubagent opens the subagent of these sessions, at any depth, that a user
// means by name: an id, a name, or the start or end of an id.
func FindSubagent(name string, sessions ...*Session) (*Session, error) {
	for _, means := range []func(*Session, *Subagent) bool{
		func(s *Session, sub *Subagent) bool { return s.ID == name || s.HostID() == name || sub.ID == name },
		func(_ *Session, sub *Subagent) bool { return strings.EqualFold(sub.Name, name) },
		func(s *Session, _ *Subagent) bool { return s.HasIDPart(name) },
	} {
		var matches []*Session
		for _, s := range sessions {
			matches = s.collect(means, matches)
		}
		if len(matches) == 1 && name != "" {
			return matches[0], nil
		}
		if len(matches) > 1 && name != "" {
			return nil, &AmbiguousError{Name: name, Matches: matches}
		}
	}
	return nil, fmt.Errorf("%w: %q", ErrNoSubagent, name)
}

func (s *Session) collect(means func(*Session, *Subagent) bool, matches []*Session) []*Session {
	for i := range s.Subagents {
		opened := s.Open(&s.Subagents[i])
		// Sessions that went on from one another may share a subagent.
		if means(opened, &s.Subagents[i]) && (len(matches) == 0 || matches[0].ID != opened.ID) {
			matches = append(matches, opened)
		}
		matches = opened.collect(means, matches)
	}
	return matches
}
