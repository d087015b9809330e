package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
)

// Clues implements agent.Clued.
func (*Codex) Clues() []string { return []string{"codex"} }

// Role implements agent.Agent.
func (*Codex) Role(p *proc.Process) agent.Role {
	launcher := agent.IsInterpreter(p.Name)
	if !launcher && !strings.HasPrefix(p.Name, "codex") && !strings.HasPrefix(p.Name, ".codex") {
		return agent.Stranger
	}
	entry, args := agent.Entry(p.Args())
	// If its arguments cannot be read, its name must do.
	if !isCodex(proc.Program(cmp.Or(entry, p.Name))) || agent.IsDesktopShell(entry, args) {
		return agent.Stranger
	}
	if scripted := entry != "" && entry != filepath.ToSlash(p.Args()[0]); agent.AsksForHelp(args) || scripted && slices.ContainsFunc(p.Children(), isNative) {
		return agent.Helper
	}
	switch subcommand(args) {
	case "app-server", "mcp-server", "exec-server":
		return agent.Shared
	case "agents", "login", "logout", "mcp", "plugin", "remote-control", "completion", "update", "doctor", "sandbox",
		"debug", "queue", "archive", "unarchive", "delete", "migrate-rollouts", "migrate-nfs-db", "features", "help",
		"apply", "cloud":
		return agent.Helper
	}
	return agent.Session
}

// isCodex leaves out its sandbox and script host, and programs that only begin with the name.
func isCodex(program string) bool {
	return program == "codex" || program == "codex.js" || program == ".codex-wrapped" ||
		strings.HasPrefix(program, "codex-x86_64-") || strings.HasPrefix(program, "codex-aarch64-")
}

func isNative(p *proc.Process) bool { return strings.HasPrefix(p.Name, "codex") }

func words(args []string) []string {
	return agent.Words(args, "-c", "--config", "--enable", "--disable", "--remote", "--remote-auth-token-env", "--env",
		"-i", "--image", "-m", "--model", "--local-provider", "-p", "--profile", "-s", "--sandbox", "-C", "--cd",
		"--add-dir", "-a", "--ask-for-approval")
}

func subcommand(args []string) string {
	if found := words(args); len(found) > 0 {
		return found[0]
	}
	return ""
}

// isBatch reports whether a process runs one prompt with no screen of its own.
func isBatch(p *proc.Process) bool {
	command := subcommand(agent.ArgsOf(p))
	return command == "exec" || command == "e" || command == "review"
}

// idAfter returns the thread that a client was started to "resume" or "fork", or "".
func idAfter(command string, p *proc.Process) string {
	if found := words(agent.ArgsOf(p)); len(found) > 1 && found[0] == command && agent.LooksLikeID(found[1]) {
		return found[1]
	}
	return ""
}

// folderOf returns the folder that a client works in.
func folderOf(p *proc.Process) string {
	folder, _ := agent.Flag(agent.ArgsOf(p), "-C", "--cd")
	if folder == "" {
		return p.Cwd()
	}
	if filepath.IsAbs(folder) {
		return filepath.Clean(folder)
	}
	return filepath.Join(p.Cwd(), folder)
}

// socketOf returns the socket that a server listens on, or "" if it has none, as under an editor.
func socketOf(server *proc.Process, home string) string {
	listen, _ := agent.Flag(agent.ArgsOf(server), "--listen")
	path, isUnix := strings.CutPrefix(listen, "unix://")
	switch {
	case !isUnix:
		return ""
	case path == "":
		return filepath.Join(home, "app-server-control", "app-server-control.sock")
	}
	return path
}
