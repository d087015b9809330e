package board

import (
	"slices"
	"strings"
)

// StoryRef says where the story of a session or a subagent lies. It names a
// file, so a server takes it from its own board and never from a client.
type StoryRef struct {
	Agent      string
	Session    string // the agent's own id
	Subagent   string // empty for the session itself
	Transcript string
	Cwd        string
	Over       bool   // nothing of it runs any more
	Remote     string // the host that has it, if that is not this machine
}

// StoryRef returns where the session's story lies.
func (s *Session) StoryRef() StoryRef {
	ref := StoryRef{Agent: s.Agent, Session: s.ID, Transcript: s.Transcript, Cwd: s.Cwd, Over: s.State == Ended}
	if s.SubagentOf != "" {
		ref.Session, ref.Subagent = s.SubagentOf, s.ownID()
	}
	if s.Remote { // its host finds the file, by the whole id
		ref.Remote, ref.Session = s.Host, s.unqualified(ref.Session)
		return ref
	}
	ref.Session, _, _ = strings.Cut(strings.TrimPrefix(ref.Session, s.Agent+":"), "@")
	return ref
}

// StoryQuery selects a page of a story. With neither cursor, it is the last page.
type StoryQuery struct {
	Part  StoryPart
	Limit int // entries, which a page may exceed by a few; 0 for all

	Before Cursor // a page's Older: the entries before it
	After  Cursor // a page's Newer: what has happened since
}

// Cursor is a place in a story. It is opaque, and good only for the same Part.
type Cursor string

// StoryPart is a selection of a story's entries.
type StoryPart string

// The parts.
const (
	PartTimeline     StoryPart = ""             // all of them
	PartConversation StoryPart = "conversation" // what was said and asked, and what cut it short
	PartCommands     StoryPart = "commands"     // calls that run a command, and scripts, whose Steps may
)

// Has reports whether an entry is in the part.
func (p StoryPart) Has(e *Entry) bool {
	switch p {
	case PartConversation:
		return (e.Kind != EntryCall || e.Call != nil && e.Call.Question) && e.Kind != EntryTurnEnd && e.Kind != EntryNotice
	case PartCommands:
		return e.Call != nil && (e.Call.Command != "" || e.Call.Match == AnyStep)
	}
	return true
}

// Story is a run of a session's entries: one page, or several put together. It never changes.
type Story struct {
	Entries []Entry // oldest first
	Older   Cursor  // empty if the story begins here
	Newer   Cursor
	// Fresh means that this is the last page, whatever was asked for: the cursor no longer
	// fits the transcript, or more is new than a page holds.
	Fresh bool
	// Late is news of calls before these entries.
	Late []CallResult
}

// WithOlder returns the story with the page that was read Before its Older.
func (s Story) WithOlder(page Story) Story {
	if page.Fresh {
		return page
	}
	older, late := joinAll(page.Entries, s.Late)
	return Story{Entries: slices.Concat(older, s.Entries), Older: page.Older, Newer: s.Newer, Late: late}
}

// WithNewer returns the story with the page that was read After its Newer.
func (s Story) WithNewer(page Story) Story {
	if page.Fresh {
		return page
	}
	entries, late := joinAll(s.Entries, page.Late)
	entries = append(entries, page.Entries...)
	s.Entries, s.Newer, s.Fresh = entries, page.Newer, false
	if s.Older != "" {
		s.Late = Pending(s.Late, late)
	}
	return s
}

func joinAll(entries []Entry, results []CallResult) ([]Entry, []CallResult) {
	entries, results = slices.Clone(entries), slices.Clone(results)
	for i := len(entries) - 1; i >= 0; i-- {
		results = entries[i].Join(results)
	}
	return entries, results
}

// maxPending bounds the results that wait for their calls, as a damaged transcript may never have those.
const maxPending = 256

// Pending returns one list of the results that have yet to meet their calls.
func Pending(earlier, later []CallResult) []CallResult {
	all, turnOver := slices.Concat(earlier, later), false
	all = slices.DeleteFunc(all, func(r CallResult) bool {
		again := r.TurnOver && turnOver
		turnOver = turnOver || r.TurnOver
		return again
	})
	return all[:min(len(all), maxPending)]
}

// Commands returns the commands that some entries ran, each as a call.
func Commands(entries []Entry) []Entry {
	var commands []Entry
	for i := range entries {
		for _, e := range entries[i].Calls() {
			if e.Call.Command != "" {
				commands = append(commands, e)
			}
		}
	}
	return commands
}
