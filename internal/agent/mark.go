package agent

import (
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/proc"
)

// Mark is what a process carries that tells which agent started it.
type Mark struct {
	// Source names the evidence: "CLAUDE_PID". It is empty if the process has no mark.
	Source  string
	PID     int    // the agent's process, if the mark names it
	Session string // the agent's own id, if the mark names it
	// Witness is a file that the agent deletes as it exits.
	Witness string
	// Lock is the end of the path of a file that is held open while the session lives.
	Lock string
	// AppMarksToo means that a desktop app, which is not on the board, gives its children the same mark.
	AppMarksToo bool
}

// Marker is an Agent whose children can be told by what they carry.
type Marker interface {
	// Mark is asked about every process of the user's, so it looks only at its variables and arguments.
	Mark(p *proc.Process) Mark
}

// WorktreeKeeper is an Agent that makes git worktrees in a folder of its own.
type WorktreeKeeper interface {
	// Worktree returns the worktree that a folder is in, or "".
	Worktree(folder string) string
}

// WorktreeBelow returns the start of a path, up to the first name after a part of it such as "/.claude/worktrees/".
func WorktreeBelow(folder, part string) string {
	before, after, found := strings.Cut(filepath.ToSlash(folder), part)
	if name, _, _ := strings.Cut(after, "/"); found && name != "" {
		return filepath.FromSlash(before + part + name)
	}
	return ""
}
