package claude

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
)

// The variables that Claude Code gives its children. An MCP server gets no CLAUDE_PID, but the socket is named after it.
const (
	pidVariable     = "CLAUDE_PID"
	socketVariable  = "CLAUDE_CODE_MESSAGING_SOCKET"
	sessionVariable = "CLAUDE_CODE_SESSION_ID"
)

// Mark implements agent.Marker. CLAUDECODE alone is no mark: editors' extensions set it in the user's own terminals.
func (*Claude) Mark(p *proc.Process) agent.Mark {
	mark := agent.Mark{Session: p.Marker(sessionVariable)}
	if mark.PID, _ = strconv.Atoi(p.Marker(pidVariable)); mark.PID > 0 {
		mark.Source = pidVariable
	} else if mark.PID, _ = strconv.Atoi(strings.TrimSuffix(filepath.Base(p.Marker(socketVariable)), ".sock")); mark.PID > 0 {
		mark.Source = socketVariable
	} else if mark.Session != "" {
		mark.Source = sessionVariable
	} else if mark.Witness = snapshotOf(p); mark.Witness != "" {
		mark.Source = "its shell snapshot"
	}
	return mark
}

// snapshotOf returns the file that a tool's shell, and each subshell of it, was started to read.
func snapshotOf(p *proc.Process) string {
	if p.Name != "bash" && p.Name != "zsh" && p.Name != "sh" || !isToolShell(p) {
		return ""
	}
	args := p.Args()
	script, sources := strings.CutPrefix(args[len(args)-1], "source ")
	path, _, found := strings.Cut(strings.TrimLeft(script, `'"`), ".sh")
	if !sources || !found || !filepath.IsAbs(path) || filepath.Base(filepath.Dir(path)) != "shell-snapshots" {
		return ""
	}
	return path + ".sh"
}

// Worktree implements agent.WorktreeKeeper.
func (*Claude) Worktree(folder string) string {
	return agent.WorktreeBelow(folder, "/.claude/worktrees/")
}
