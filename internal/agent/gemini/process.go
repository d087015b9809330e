package gemini

import (
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/gemini/family"
	"github.com/flocktop/flocktop/internal/proc"
)

var identity = agent.Identity{
	Names: []string{"gemini"},
	Paths: []string{"/@google/gemini-cli/bundle/gemini.js", "/@google/gemini-cli/dist/index.js"},
	Others: []string{
		"mcp", "extensions", "extension", "skills", "skill", "hooks", "hook", "gemma", "models",
		"--list-sessions", "--list-models", "--list-extensions", "-l", "--delete-session",
	},
	Valued: []string{
		"-p", "--prompt", "-i", "--prompt-interactive", "-m", "--model", "-r", "--resume", "-e", "--extensions", "-w", "--worktree",
		"--include-directories", "--allowed-tools", "--allowed-mcp-server-names",
	},
}

// Clues implements agent.Clued.
func (*Gemini) Clues() []string { return identity.Clues() }

// Role implements agent.Agent.
func (*Gemini) Role(p *proc.Process) agent.Role { return family.Role(&identity, workerVariable, p) }

// Mark implements agent.Marker. It names neither a process nor a session.
func (*Gemini) Mark(p *proc.Process) agent.Mark {
	if p.Marker(childVariable) == "" {
		return agent.Mark{}
	}
	return agent.Mark{Source: childVariable}
}

// Worktree implements agent.WorktreeKeeper.
func (*Gemini) Worktree(folder string) string {
	return agent.WorktreeBelow(folder, "/.gemini/worktrees/")
}

// Describe implements agent.Describer. Each command runs in a subshell that notes its background jobs.
func (*Gemini) Describe(args []string) string {
	if len(args) != 3 {
		return ""
	}
	_, rest, wrapped := strings.Cut(args[2], `"$_bgpids_file"' EXIT`+"\n")
	end := strings.LastIndex(rest, "\n)\n__code=")
	if !wrapped || end < 0 {
		return ""
	}
	return proc.Program(args[0]) + " -c " + rest[:end]
}
