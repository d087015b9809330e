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

func isShell(name string) bool {
	return name == "bash" || name == "sh" || name == "zsh" || name == "dash"
}

// Entry splits a command line into the program, script or Python module that it
// runs, with forward slashes, and that one's arguments. Inline code has no entry.
func Entry(args []string) (entry string, rest []string) {
	at := 0
	if len(args) > 0 && (IsRuntime(proc.Program(args[0])) || isShell(proc.Program(args[0]))) {
		for at = 1; at < len(args) && (strings.HasPrefix(args[at], "-") || at == 1 && args[at] == "run"); at++ {
			switch args[at] {
			case "-r", "--require", "--loader", "--import", "--conditions", "--inspect-port", "-W", "-X", "-O", "-o":
				at++
			case "-e", "--eval", "-p", "--print", "-c", "-lc", "-ic":
				return "", nil
			}
		}
	}
	if at >= len(args) {
		return "", nil
	}
	return strings.ReplaceAll(args[at], `\`, "/"), args[at+1:]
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

// AsksForHelp reports whether a command only prints its help or version.
func AsksForHelp(args []string) bool {
	_, found := Flag(args, "--help", "-h", "--version", "-V", "-v")
	return found
}

// IsDesktopShell reports whether a process is an Electron app that bears an agent's name.
func IsDesktopShell(entry string, args []string) bool {
	_, child := Flag(args, "--type")
	return child || strings.Contains(entry, ".app/Contents/MacOS/")
}

// LooksLikeID reports whether a word has the shape of a session id.
func LooksLikeID(word string) bool {
	return len(word) >= 16 && strings.Trim(word, "0123456789abcdefABCDEF-") == ""
}
