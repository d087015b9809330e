package claude

import (
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
)

// Clues implements agent.Clued. The digits are for an executable that is named after its version.
func (*Claude) Clues() []string { return strings.Fields("claude 0 1 2 3 4 5 6 7 8 9") }

// Role implements agent.Agent. A process that this misses is still found by its session file.
func (*Claude) Role(p *proc.Process) agent.Role {
	// The native installer names the executable after its version.
	versioned := p.Name != "" && p.Name[0] >= '0' && p.Name[0] <= '9' && strings.Count(p.Name, ".") >= 2
	if !strings.HasPrefix(p.Name, "claude") && !versioned && !agent.IsInterpreter(p.Name) {
		return agent.Stranger
	}
	entry, args := agent.Entry(p.Args())
	if title, job, renamed := strings.Cut(entry, " "); renamed && title == "claude" {
		entry, args = title, append([]string{job}, args...)
	}
	known := proc.Program(entry) == "claude" ||
		strings.HasSuffix(entry, "@anthropic-ai/claude-code/cli.js") ||
		versioned && strings.Contains(p.Exe(), "/claude/versions/") ||
		entry == "" && proc.Program(p.Name) == "claude" // its arguments cannot be read
	if !known || agent.IsDesktopShell(entry, args) {
		return agent.Stranger
	}
	return roleOf(args)
}

func roleOf(args []string) agent.Role {
	if agent.AsksForHelp(args) {
		return agent.Helper
	}
	// A subcommand comes first. After a flag, the same word is a value or a prompt.
	switch first(args) {
	case "daemon", "bg-pty-host", "--bg-pty-host", "bg-spare", "--bg-spare":
		return agent.Shared
	case "accept-program", "agents", "attach", "auth", "auto-mode", "config", "doctor", "gateway", "import", "install",
		"kill", "logs", "mcp", "migrate-installer", "plugin", "plugins", "purge", "respawn", "rm", "setup-token", "stop",
		"ultrareview", "update", "upgrade", "--ripgrep", "--chrome-native-host", "--claude-in-chrome-mcp":
		return agent.Helper
	}
	if _, handsOver := agent.Flag(args, "--bg", "--background"); handsOver {
		return agent.Helper
	}
	return agent.Session
}

func first(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// idInArgs returns the session that a command line opened.
func idInArgs(args []string) string {
	id, _ := agent.Flag(args, "--session-id")
	if _, forks := agent.Flag(args, "--fork-session"); id == "" && !forks {
		id, _ = agent.Flag(args, "--resume", "-r")
	}
	if !agent.LooksLikeID(id) {
		return ""
	}
	return id
}

// attachedTo returns the `claude attach` that shows a background session, or nil.
func attachedTo(pass *agent.Pass, file *sessionFile) *proc.Process {
	for _, member := range slices.Backward(pass.Members) {
		words := agent.Words(agent.ArgsOf(member.Process))
		if len(words) > 1 && words[0] == "attach" && slices.Contains([]string{file.JobID, file.SessionID, string(file.Name)}, words[1]) {
			return member.Process
		}
	}
	return nil
}

// Describe implements agent.Describer. Each Bash call runs inside a kilobyte of
// set-up: bash -c source SNAPSHOT … && eval 'COMMAND' < /dev/null && pwd -P ….
func (*Claude) Describe(args []string) string {
	if !runsToolCall(args) {
		return ""
	}
	_, command, found := strings.Cut(args[len(args)-1], "&& eval ")
	end := strings.LastIndex(command, " && pwd -P")
	if !found || end < 0 {
		return ""
	}
	return proc.Program(args[0]) + " -c " + strings.TrimSuffix(command[:end], " < /dev/null")
}

func runsToolCall(args []string) bool {
	return len(args) >= 3 && strings.Contains(args[len(args)-1], "/shell-snapshots/")
}

func isToolShell(p *proc.Process) bool { return runsToolCall(p.Args()) }
