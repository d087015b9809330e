//go:build unix

package runs

import (
	"os"
	"os/exec"
	"syscall"
)

// KeeperTakesSignals means that a keeper which is asked to end ends its agent first.
const KeeperTakesSignals = true

func detach(command *exec.Cmd) {
	command.Dir, command.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
}

func inOwnGroup(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// endGroup signals our own child's group, as an agent's launcher may not pass a signal on.
func endGroup(child *os.Process, atOnce bool) {
	if atOnce {
		_ = syscall.Kill(-child.Pid, syscall.SIGKILL)
		return
	}
	_ = syscall.Kill(-child.Pid, syscall.SIGTERM)
	_ = syscall.Kill(-child.Pid, syscall.SIGCONT)
}
