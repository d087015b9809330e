//go:build unix

package stream

import (
	"os"
	"os/exec"
	"syscall"
)

// tether leaves a shell that waits for the end of a pipe, and then kills its process group. Only we hold
// the pipe's other end, which the system closes even after SIGKILL. macOS has no signal for a parent's death.
const tether = `(read _ <&3; kill -s KILL 0) </dev/null >/dev/null 2>&1 & exec "$@" 3<&-`

// startTethered gives the command a session of its own, and so no terminal in which to ask for a password.
func startTethered(command *exec.Cmd) (cut func(), err error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	command.Args = append([]string{"sh", "-c", tether, "flocktop", command.Path}, command.Args[1:]...)
	command.Path, command.ExtraFiles, command.SysProcAttr = "/bin/sh", []*os.File{theirs}, &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		ours.Close()
		return nil, err
	}
	return func() {
		_ = command.Process.Kill() // it may have left the group, or stopped it
		ours.Close()
	}, nil
}
