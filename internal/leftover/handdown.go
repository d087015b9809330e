package leftover

import (
	"fmt"
	"slices"

	"github.com/flocktop/flocktop/internal/proc"
)

// doubtHandedDown doubts the leftovers that need not have their marks from a session. A tmux, an editor
// or an agent that a session started gives them to all that it starts, long after that session has ended.
func (a *Attribution) doubtHandedDown() {
	if len(a.Leftovers) == 0 {
		return
	}
	carriers := slices.DeleteFunc(slices.Clone(a.world.Procs.All()), func(p *proc.Process) bool {
		return p.Defunct || !a.startsForOthers(p) || len(a.world.marksOf(p)) == 0
	})
	for _, tree := range a.Leftovers {
		root := tree.Members[0]
		at := slices.IndexFunc(carriers, func(p *proc.Process) bool {
			return p.Start <= root.Start && a.trees[p] != tree && slices.Equal(a.world.marksOf(p), a.world.marksOf(root))
		})
		if at >= 0 && tree.Doubt == "" {
			tree.Doubt = fmt.Sprintf("process %d has the same marks and may have started it for you", carriers[at].PID)
		}
	}
}

func (a *Attribution) startsForOthers(p *proc.Process) bool {
	if tree := a.trees[p]; tree != nil && tree.Doubt != "" && slices.Contains([]string{editor, buildDaemon}, sharedAs(p)) {
		return true
	}
	return a.world.Agents[p] != "" || multiplexerOf(p) != "" || isTerminal(p) || isDesktop(p) || a.world.isSupervisor(p) || isEditor(p) || isUsersShell(p)
}
