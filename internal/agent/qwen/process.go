package qwen

import (
	"strconv"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/gemini/family"
	"github.com/flocktop/flocktop/internal/proc"
)

// The variables that Qwen Code gives its commands. Older versions give only the first.
const (
	childVariable    = "QWEN_CODE"
	sessionVariable  = "QWEN_CODE_SESSION_ID"
	launcherVariable = "QWEN_CODE_LAUNCHER_PID"
)

var identity = agent.Identity{
	Names:   []string{"qwen"},
	Paths:   []string{"/@qwen-code/qwen-code/cli", "/@qwen-code/qwen-code/dist/index.js"},
	Servers: []string{"serve", "channel"},
	Others:  []string{"auth", "board", "extensions", "hooks", "mcp", "review", "sandbox", "sessions", "update", "--list-extensions", "-l"},
	Valued: []string{
		"-p", "--prompt", "-i", "--prompt-interactive", "-m", "--model", "-r", "--resume", "-e", "--extensions", "--worktree",
		"--system-prompt", "--append-system-prompt", "--include-directories", "--add-dir", "--allowed-tools", "--allowed-mcp-server-names",
	},
}

// Clues implements agent.Clued.
func (*Qwen) Clues() []string { return identity.Clues() }

// Role implements agent.Agent.
func (*Qwen) Role(p *proc.Process) agent.Role { return family.Role(&identity, workerVariable, p) }

// Mark implements agent.Marker.
func (*Qwen) Mark(p *proc.Process) agent.Mark {
	if p.Marker(childVariable) == "" { // its own processes have the launcher's pid too
		return agent.Mark{}
	}
	mark := agent.Mark{Source: childVariable, Session: p.Marker(sessionVariable)}
	if mark.PID, _ = strconv.Atoi(p.Marker(launcherVariable)); mark.PID > 0 {
		mark.Source = launcherVariable
	} else if mark.Session != "" {
		mark.Source = sessionVariable
	}
	return mark
}

// Worktree implements agent.WorktreeKeeper.
func (*Qwen) Worktree(folder string) string { return agent.WorktreeBelow(folder, "/.qwen/worktrees/") }
