package agent

import (
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/proc"
)

// IsInterpreter reports whether a process name is that of a JavaScript runtime.
// Newer versions of Node name their first thread MainThread.
func IsInterpreter(name string) bool {
	switch name {
	case "node", "nodejs", "bun", "node.exe", "bun.exe", "MainThread", "node-MainThread":
		return true
	}
	return false
}

// IsRuntime reports whether a process name is that of a program that runs a script.
func IsRuntime(name string) bool {
	return IsInterpreter(name) || name == "deno" || strings.HasPrefix(name, "python") || name == "Python"
}

// RunsScripts reports whether a program is an interpreter or a shell.
func RunsScripts(program string) bool {
	_, runs := flagsOf(proc.Program(program))
	return runs
}

func isShell(name string) bool {
	return name == "bash" || name == "sh" || name == "zsh" || name == "dash"
}

// Entry splits a command line into the program, script or Python module that it
// runs, with forward slashes, and that one's arguments. Inline code has no entry.
func Entry(args []string) (entry string, rest []string) {
	at := 0
	if len(args) > 0 {
		if flags, ok := flagsOf(proc.Program(args[0])); ok {
			at = 1 + flags.skip(args[1:])
		}
	}
	if at >= len(args) {
		return "", nil
	}
	return slashed(args[at]), args[at+1:]
}

// ArgsOf returns a process's arguments, without those of its interpreter.
func ArgsOf(p *proc.Process) []string {
	_, args := Entry(p.Args())
	return args
}

func slashed(path string) string {
	if strings.IndexByte(path, '\\') < 0 {
		return path
	}
	return strings.ReplaceAll(path, `\`, "/")
}

// runnerFlags is what an interpreter takes before its script.
type runnerFlags struct {
	valued []string
	inline []string // code follows, and no script
	verb   string   // may stand before the script
}

var (
	javaScriptFlags = runnerFlags{
		valued: []string{
			"-r", "--require", "--loader", "--experimental-loader", "--import", "-C", "--conditions", "--inspect-port",
			"--env-file", "--disable-warning", "--title", "--preload", "--cwd",
		},
		inline: []string{"-e", "--eval", "-p", "--print", "-pe"},
		verb:   "run",
	}
	pythonFlags = runnerFlags{valued: []string{"-W", "-X"}, inline: []string{"-c", "-Ic", "-uc"}}
	shellFlags  = runnerFlags{valued: []string{"-o", "-O", "--rcfile"}, inline: []string{"-c", "-lc", "-ic", "-ec", "-lic", "-ilc"}}
)

func flagsOf(program string) (*runnerFlags, bool) {
	switch {
	case strings.HasPrefix(program, "python"):
		return &pythonFlags, true
	case IsRuntime(program):
		return &javaScriptFlags, true
	}
	return &shellFlags, isShell(program)
}

// skip returns the index of the script among an interpreter's arguments, or one past their end.
func (f *runnerFlags) skip(args []string) int {
	for at := 0; at < len(args); at++ {
		switch arg := args[at]; {
		case arg != f.verb && !strings.HasPrefix(arg, "-"):
			return at
		case slices.Contains(f.inline, arg):
			return len(args)
		case slices.Contains(f.valued, arg):
			at++
		}
	}
	return len(args)
}

// Words returns the arguments that are neither flags nor the values of the flags in valued.
func Words(args []string, valued ...string) []string {
	var words []string
	for at := 0; at < len(args) && args[at] != "--"; at++ {
		if slices.Contains(valued, args[at]) {
			at++
		} else if !strings.HasPrefix(args[at], "-") {
			words = append(words, args[at])
		}
	}
	return words
}

// Flag returns the value of the last of these flags, given as "flag value" or
// "flag=value", and whether one is there at all.
func Flag(args []string, names ...string) (value string, found bool) {
	for at := 0; at < len(args) && args[at] != "--"; at++ {
		name, attached, has := strings.Cut(args[at], "=")
		if !slices.Contains(names, name) {
			continue
		}
		if value, found = attached, true; !has && at+1 < len(args) && !strings.HasPrefix(args[at+1], "-") {
			value = args[at+1]
		}
	}
	return value, found
}

// AsksForHelp reports whether a command only prints its help or version. Among other arguments, -v may mean verbose.
func AsksForHelp(args []string) bool {
	_, found := Flag(args, "--help", "-h", "--version", "-V")
	return found || len(args) == 1 && args[0] == "-v"
}

// IsDesktopShell reports whether a process is an Electron app that bears an agent's name.
func IsDesktopShell(entry string, args []string) bool {
	_, child := Flag(args, "--type")
	_, program, bundled := strings.Cut(entry, ".app/Contents/MacOS/")
	_, app, _ := strings.Cut(entry, "/WindowsApps/")
	installed := strings.HasPrefix(app, "Claude_") || strings.HasPrefix(app, "OpenAI.Codex_") || strings.Contains(entry, "/AnthropicClaude/")
	// The command-line program that an app brings along is named in lower case, or on Windows lies in resources.
	return child || bundled && program != strings.ToLower(program) || installed && !strings.Contains(entry, "/resources/")
}

// LooksLikeID reports whether a word has the shape of a session id.
func LooksLikeID(word string) bool {
	return len(word) >= 16 && strings.Trim(word, "0123456789abcdefABCDEF-") == ""
}
