package codex

import (
	"path/filepath"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
)

// Mark implements agent.Marker. A subagent's commands have its own thread's id, and the session's too.
func (*Codex) Mark(p *proc.Process) agent.Mark {
	for _, variable := range [...]string{sessionVariable, threadVariable} {
		if id := p.Marker(variable); id != "" {
			return agent.Mark{Source: variable, Session: id, Lock: filepath.Join(lockFolder, id+".lock")}
		}
	}
	return agent.Mark{}
}

// Worktree implements agent.WorktreeKeeper.
func (*Codex) Worktree(folder string) string {
	return agent.WorktreeBelow(folder, "/.codex/worktrees/")
}
