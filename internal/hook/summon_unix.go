//go:build unix

package hook

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// detached goes through a shell that leaves at once: a hook may wait for long,
// and its own child would count as the session's meanwhile.
func detached(program string, args []string) *exec.Cmd {
	command := exec.Command("/bin/sh", append([]string{"-c", `"$@" &`, "sh", program}, args...)...)
	command.Dir, command.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	return command
}

func start(command *exec.Cmd) error {
	// Go passes on whatever descriptors the agent leaked to us.
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	return command.Run()
}
