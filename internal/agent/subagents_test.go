package agent

import (
	"fmt"
	"testing"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/usage"
)

func outline(list []board.Subagent) (parts []string) {
	for _, sub := range list {
		total := "unknown"
		if sub.Usage != nil {
			total = fmt.Sprint(sub.Usage.Total())
		}
		parts = append(parts, fmt.Sprint(sub.ID, " ", total, " ", outline(sub.Subagents)))
	}
	return parts
}

func TestSubagentsAreNestedWithTheirBranchesUsage(t *testing.T) {
	sub := func(id, parent string, tokens int64) Subagent {
		return Subagent{Subagent: board.Subagent{ID: id}, Parent: parent, Spent: usage.Tally{Output: tokens}}
	}
	tree := SubagentTree([]Subagent{
		sub("a", "c", 1), sub("b", "a", 10), sub("c", "b", 100), sub("d", "a", 0), sub("orphan", "gone", 5), sub("own", "own", 7),
	})
	const want = "[a 111 [b 110 [c 100 []] d unknown []] orphan 5 [] own 7 []]"
	if got := fmt.Sprint(outline(tree)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
