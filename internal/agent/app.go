package agent

import (
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/proc"
)

// App returns the name of the editor or desktop app that a process is, or "".
func App(p *proc.Process) string {
	name, _, _ := strings.Cut(proc.Program(p.Name), " helper")
	switch name {
	case "code", "code-insiders", "code-oss":
		return "VS Code"
	case "codium", "vscodium":
		return "VSCodium"
	case "zed", "zed-editor", "zeditor":
		return "Zed"
	case "nvim":
		return "Neovim"
	case "cursor", "windsurf", "emacs", "vim":
		return strings.ToUpper(name[:1]) + name[1:]
	case "idea", "idea64", "goland", "pycharm", "webstorm", "phpstorm", "rubymine", "clion", "rider", "rustrover":
		return "JetBrains IDE"
	}
	return appAt(filepath.ToSlash(p.Exe()))
}

// appAt knows an editor's remote server, and an installed app, by the path of its executable.
func appAt(path string) string {
	for _, known := range [...]struct{ part, app string }{
		{"/.vscode-server", "VS Code"}, {"/.cursor-server/", "Cursor"}, {"/.windsurf-server/", "Windsurf"}, {"/.zed_server/", "Zed"},
		{"/WindowsApps/Claude_", "Claude"}, {"/AnthropicClaude/", "Claude"}, {"/claude-desktop/", "Claude"},
		{"/WindowsApps/OpenAI.Codex_", "Codex"},
	} {
		if strings.Contains(path, known.part) {
			return known.app
		}
	}
	// Python runs from a bundle too, and Xcode's holds the command-line tools.
	if bundle, _, found := strings.Cut(path, ".app/Contents/"); found && strings.Contains(bundle, "/Applications/") && !strings.Contains(path, "/Developer/") {
		return filepath.Base(bundle)
	}
	return ""
}
