package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/usage"
)

// subagentMeta is agent-<id>.meta.json.
type subagentMeta struct {
	AgentType     string     `json:"agentType"`
	Description   agent.Line `json:"description"`
	ToolUseID     string     `json:"toolUseId"`
	Finished      bool       `json:"finished"`
	StoppedByUser bool       `json:"stoppedByUser"`
}

type subagent struct {
	*transcript
	id, path string
	meta     subagentMeta
	parent   *subagent // nil if the session started it
	running  bool
	waiting  bool
}

// maxNesting bounds the folders below subagents/, where workflows keep theirs.
const maxNesting = 3

func (l *library) readSubagents(pass *agent.Pass, s *session, folder string, depth int) {
	if s.watched {
		pass.Files.Watch(folder)
	}
	for _, name := range pass.List(folder) {
		path := filepath.Join(folder, name)
		stem, isTranscript := strings.CutSuffix(name, ".jsonl")
		id, isAgent := strings.CutPrefix(stem, "agent-")
		switch {
		case name == sideCallsName:
			s.side, _ = l.SideCalls.Read(pass, path, func() *sideCalls { return new(sideCalls) }, nil)
		case isTranscript && isAgent:
			if t := l.transcript(pass, path, s); t != nil {
				s.subagents = append(s.subagents, l.subagent(pass, id, path, t))
			}
		case filepath.Ext(name) == "" && depth < maxNesting:
			l.readSubagents(pass, s, path, depth+1)
		}
	}
	if depth == 0 {
		s.arrangeSubagents()
	}
}

func (l *library) subagent(pass *agent.Pass, id, path string, t *transcript) *subagent {
	sub := &subagent{transcript: t, id: id, path: path, running: t.Active() || t.Phase == agent.Unstarted}
	doc := l.Metas.Read(pass, strings.TrimSuffix(path, ".jsonl")+".meta.json")
	if doc.Damage != "" {
		pass.Note("%s", doc.Damage)
	}
	if doc.Value != nil {
		sub.meta = *doc.Value
	}
	// A message can wake one that had finished.
	if (sub.meta.Finished || sub.meta.StoppedByUser) && !t.PhaseAt.After(doc.At) {
		sub.running = false
	}
	return sub
}

// arrangeSubagents puts them in the order of their starts, each under the one that called it.
func (s *session) arrangeSubagents() {
	slices.SortStableFunc(s.subagents, func(a, b *subagent) int { return a.StartedAt.Compare(b.StartedAt) })
	callers := map[string]*subagent{}
	for _, sub := range s.subagents {
		sub.parent = callers[sub.meta.ToolUseID] // an earlier one, so there is no loop
		for _, call := range sub.Spawns {
			callers[call] = sub
		}
	}
}

// endSubagents ends those that cannot be running, whatever their files say: all
// of them if the session is at rest, else those of an earlier process.
func (s *session) endSubagents(processBegan time.Time, atRest bool) {
	for _, sub := range s.subagents {
		if atRest || !sub.LastAt.IsZero() && sub.LastAt.Before(processBegan) {
			sub.running = false
		}
	}
}

func (s *session) hasRunningSubagent() bool {
	return slices.ContainsFunc(s.subagents, func(sub *subagent) bool { return sub.running })
}

// tree returns the subagents that parent started, and what they and theirs have spent.
func (s *session) tree(parent *subagent) ([]board.Subagent, usage.Tally) {
	list, all := []board.Subagent{}, usage.Tally{}
	if parent != nil && len(parent.Spawns) == 0 {
		return list, all
	}
	for _, sub := range s.subagents {
		if sub.parent != parent {
			continue
		}
		children, spent := s.tree(sub)
		spent.Merge(sub.Bill.total())
		all.Merge(spent)
		state, outcome := sub.state()
		list = append(list, board.Subagent{
			ID: sub.id, Name: sub.meta.AgentType, Task: cmp.Or(string(sub.meta.Description), sub.FirstPrompt),
			State: state, Outcome: outcome, Usage: spent.Usage(), Subagents: children,
			Model: sub.Model, StartedAt: sub.StartedAt, LastActive: sub.LastAt, Todo: sub.Todo, Transcript: sub.path,
		})
	}
	return list, all
}

func (sub *subagent) state() (board.State, board.Outcome) {
	switch {
	case sub.running && sub.waiting:
		return board.Waiting, ""
	case sub.running:
		return board.Working, ""
	case sub.meta.StoppedByUser:
		return board.Ended, board.Stopped
	case sub.meta.Finished:
		return board.Ended, cmp.Or(sub.Outcome(), board.Completed)
	}
	return board.Ended, sub.Outcome()
}
