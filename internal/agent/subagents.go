package agent

import (
	"slices"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/usage"
)

// Subagent is a subagent in a store that lists them all side by side.
type Subagent struct {
	board.Subagent
	Parent string      // the id of the subagent that started it, if one did
	Spent  usage.Tally // by itself alone
}

// SubagentTree nests subagents, which come in the order of their starts, and gives each the usage of its whole branch.
// One whose parent is not among those before it is the session's own, so a damaged store cannot make a loop.
// It uses flat as its working space.
func SubagentTree(flat []Subagent) []board.Subagent {
	places := make(map[string]int, len(flat))
	for i := range flat {
		flat[i].Subagents, places[flat[i].ID] = []board.Subagent{}, i
	}
	session := Subagent{Subagent: board.Subagent{Subagents: []board.Subagent{}}}
	for i, sub := range slices.Backward(flat) {
		if sub.Spent.Total() > 0 {
			sub.Usage = sub.Spent.Usage()
		}
		parent := &session
		if at, known := places[sub.Parent]; known && sub.Parent != "" && at < i {
			parent = &flat[at]
		}
		parent.Spent.Merge(sub.Spent)
		parent.Subagents = slices.Insert(parent.Subagents, 0, sub.Subagent)
	}
	return session.Subagents
}
