package leftover

import (
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/proc"
)

// A name only ever makes flocktop more careful, so a wrong match costs a miss and never a kill.

// lower is the bit that makes a letter lower case.
const lower = 0x20

// named matches the start of a process's name: the kernel cuts it short, and daemons add their titles.
func named(p *proc.Process, starts ...string) bool {
	name := strings.TrimPrefix(p.Name, ".")
	for _, start := range starts {
		if len(name) >= len(start) && name[0]|lower == start[0]|lower && strings.EqualFold(name[:len(start)], start) {
			if rest := name[len(start):]; rest == "" || rest[0]|lower < 'a' || rest[0]|lower > 'z' {
				return true
			}
		}
	}
	return false
}

// isUsersShell reports whether a process is a shell that a person types into: it has a terminal, and no script.
func isUsersShell(p *proc.Process) bool {
	if p.TTY == "" || !proc.IsShell(p.Name) {
		return false
	}
	args := p.Args()
	if named(p, "cmd", "powershell", "pwsh") {
		return staysOpen(args)
	}
	for at := 1; at < len(args); at++ {
		switch arg := args[at]; {
		case arg == "--rcfile", arg == "--init-file", arg == "--init-command", arg == "-C":
			at++
		case !strings.HasPrefix(arg, "-"), !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c"):
			return false
		}
	}
	return true
}

// staysOpen reports whether cmd.exe or PowerShell comes to a prompt. Editors start them with a command, and tell them to stay.
func staysOpen(args []string) bool {
	for _, arg := range args[min(1, len(args)):] {
		switch arg = strings.ToLower(arg); arg {
		case "/k", "-noexit", "-noe":
			return true
		case "/c", "-c", "-command", "-f", "-file", "-e", "-ec", "-enc", "-encodedcommand":
			return false
		}
	}
	return true
}

// multiplexerOf returns the family of a multiplexer's server or client, or "".
func multiplexerOf(p *proc.Process) string {
	for _, family := range [...]string{"tmux", "screen", "zellij", "herdr", "dtach", "abduco", "wezterm-mux"} {
		if named(p, family) {
			return family
		}
	}
	return ""
}

// isTerminal reports whether a process shows other programs to a person.
func isTerminal(p *proc.Process) bool {
	return named(p, "kitty", "wezterm-gui", "alacritty", "xterm", "urxvt", "foot", "footclient", "ghostty", "konsole", "gnome-terminal",
		"ptyxis", "kgx", "tilix", "terminator", "xfce4-terminal", "iterm2", "terminal", "cmux", "sshd", "mosh-server", "ttyd", "login",
		"windowsterminal", "mintty", "conemu")
}

// isDesktop reports whether a process is the shell of Windows. It never has a parent, and an agent may have restarted it.
func isDesktop(p *proc.Process) bool { return p.FixedParent && p.Name == "explorer" }

// isConsoleHost reports whether a process is a console of Windows, which programs besides its parent may be using.
func isConsoleHost(p *proc.Process) bool { return named(p, "conhost", "openconsole") }

// IsSupervisor reports whether a process is a service manager or a container runtime, other than an init.
func IsSupervisor(p *proc.Process) bool {
	return runs(p, "supervisord", "runsv", "runsvdir", "s6-svscan", "s6-supervise", "supervise", "pm2", "circusd", "monit", "pueued",
		"dockerd", "containerd", "conmon", "podman", "rootlesskit", "slirp4netns", "pasta", "runc", "crun", "lxc", "kubelet", "k3s",
		"colima", "limactl")
}

// isReaper reports whether a process is known to adopt orphans.
func isReaper(p *proc.Process) bool {
	return p.PID == 1 || named(p, "init", "tini", "dumb-init", "catatonit", "docker-init", "upstart", "relay", "sessionleader") || p.Name == "systemd"
}

func isEditor(p *proc.Process) bool {
	return named(p, "code", "codium", "cursor", "windsurf", "zed", "subl", "sublime", "emacs", "nvim", "vim", "gvim", "idea", "pycharm",
		"goland", "webstorm", "gedit", "kate", "electron", "devenv", "notepad")
}

// The shared programs that start others on request.
const (
	editor      = "an editor"
	buildDaemon = "a build daemon"
)

// sharedAs returns what a process is, if it is the kind that goes on to serve others than the one who started it.
func sharedAs(p *proc.Process) string {
	mentions := func(words ...string) bool {
		line := strings.ToLower(strings.Join(p.Args(), " "))
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(line, word) })
	}
	switch {
	case multiplexerOf(p) != "":
		return "a multiplexer"
	case named(p, "ssh-agent", "gpg-agent", "dirmngr", "scdaemon", "keyboxd", "gnome-keyring", "git-credential", "op", "keychain", "pageant"),
		named(p, "git") && mentions("credential-cache"):
		return "a key agent"
	case isEditor(p), mentions(".vscode-server/", ".cursor-server/", "/code-server/"):
		return editor
	case named(p, "watchman", "adb", "sccache", "bazel", "buck2d", "bloop", "dmypy", "eslint_d", "prettierd", "mvnd",
		"vbcscompiler", "msbuild", "mspdbsrv"),
		named(p, "java", "javaw") && mentions("daemon", "nailgun", "sbt"), named(p, "git", "turbo", "node", "gopls") && mentions("daemon", "-remote=auto"):
		return buildDaemon
	case named(p, "ollama", "llama-server", "lms", "lm-studio", "vllm", "local-ai"), named(p, "python") && mentions("vllm", "mlx_lm"):
		return "a model server"
	case named(p, "postgres", "postmaster", "mysqld", "mariadbd", "mongod", "redis-server", "valkey-server", "clickhouse", "qemu",
		"sqlservr", "wsl", "wslhost", "docker desktop", "com.docker"):
		return "a database or a virtual machine"
	case named(p, "ssh") && mentions("[mux]", "controlmaster"), named(p, "dbus", "xclip", "xsel", "wl-copy", "xdg-open", "sshfs", "rclone"):
		return "a helper that other programs use"
	case named(p, "firefox", "chrome", "chromium", "google-chrome", "brave", "msedge", "vivaldi", "opera") &&
		!mentions("-headless", "--type=", "-contentproc", "--enable-automation", "crashpad"):
		return "a browser with a window"
	case isApp(p) && !mentions("-headless", "--enable-automation"):
		return "an app"
	case runs(p, "dmypy", "eslint_d", "prettierd"):
		return buildDaemon
	}
	return ""
}
