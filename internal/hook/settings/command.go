package settings

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/kballard/go-shellquote"

	"github.com/flocktop/flocktop/internal/proc"
)

const (
	ownName = "flocktop"
	// safetyNet hides every failure from the agent, also that of a flocktop that has
	// been deleted, and reads the payload that the agent is still writing.
	safetyNet = " 2>/dev/null || cat >/dev/null"
)

// anyShell is set where an agent may run a command with Git Bash, PowerShell or cmd.exe.
// They agree only on plain words: no quotes, and so no safety net.
const anyShell = runtime.GOOS == "windows"

func commandFor(program, provider string) string {
	if anyShell {
		return filepath.ToSlash(program) + " hook --provider " + provider
	}
	return shellquote.Join(filepath.ToSlash(program), "hook", "--provider", provider) + safetyNet
}

// programIn returns the flocktop that a hook's command runs, or "" if it is someone else's.
func programIn(command string) string {
	call, netted := strings.CutSuffix(command, safetyNet)
	words, _ := shellquote.Split(call)
	switch {
	case len(words) < 2 || words[1] != "hook":
	case netted && len(words) == 4 && words[2] == "--provider":
		return words[0]
	case anyShell && len(words) == 4 && words[2] == "--provider" && isNamedOurs(words[0]):
		return words[0]
	case proc.Program(words[0]) == ownName && !strings.ContainsAny(call, ";&|\n"): // written by hand, and does nothing else
		return words[0]
	}
	return ""
}

// Program returns how hooks should name an executable, and whether it will last.
// Its entry on the PATH outlives an upgrade that the file behind a link does not.
func Program(executable string) (program string, lasting bool) {
	if strings.Contains(filepath.ToSlash(executable), "/go-build") { // from go run
		return ownName, false
	}
	if listed, err := exec.LookPath(filepath.Base(executable)); err == nil && filepath.IsAbs(listed) {
		a, errA := os.Stat(listed)
		b, errB := os.Stat(executable)
		if errA == nil && errB == nil && os.SameFile(a, b) {
			executable = listed
		}
	}
	if !anyShell {
		return executable, true
	}
	for _, path := range [...]string{executable, filepath.Join(shortPath(filepath.Dir(executable)), filepath.Base(executable))} {
		if needsNoQuotes(filepath.ToSlash(path)) && isNamedOurs(path) {
			return path, true
		}
	}
	return ownName, false
}

// isNamedOurs allows for a download's name, such as flocktop-amd64.exe.
func isNamedOurs(program string) bool { return strings.HasPrefix(proc.Program(program), ownName) }

func needsNoQuotes(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/:._-~", r)
	})
}
