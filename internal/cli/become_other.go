//go:build !unix

package cli

import (
	"os"
	"os/exec"
	"os/signal"
)

// become runs a command in this terminal. Ctrl-C is the command's, so it must not end us first.
func become(command *exec.Cmd) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command.Run()
}
