package control

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
)

// commandFor gives the command our environment, with its own over that.
func commandFor(how *board.Command) *exec.Cmd {
	command := exec.Command(how.Args[0], how.Args[1:]...) //nolint:noctx // only the user ends it
	own := slices.Clone(how.Env)
	if command.Dir = how.Dir; filepath.IsAbs(how.Dir) {
		own = append(own, "PWD="+how.Dir)
	}
	// An exec passes a repeated name on, and the first would win.
	command.Env = append(slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(how.Unset, name) || slices.ContainsFunc(own, func(over string) bool { return strings.HasPrefix(over, name+"=") })
	}), own...)
	launchScript(command)
	return command
}
