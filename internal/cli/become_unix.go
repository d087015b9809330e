//go:build unix

package cli

import (
	"os"
	"os/exec"
	"syscall"
)

// become replaces this process with a command, which then has the terminal and its signals to itself.
func become(command *exec.Cmd) error {
	if command.Dir != "" {
		if err := os.Chdir(command.Dir); err != nil {
			return err
		}
	}
	return syscall.Exec(command.Path, command.Args, command.Env) //nolint:gosec // the agent's own command, which the user asked for
}
