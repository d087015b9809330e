package runs

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// KeeperTakesSignals is false where a process can only be ended at once.
const KeeperTakesSignals = false

// detach gives the keeper a console without a window, which the agent then shares.
func detach(command *exec.Cmd) {
	command.Dir = os.Getenv("SystemRoot")
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

func inOwnGroup(*exec.Cmd) {}

func endGroup(child *os.Process, _ bool) { _ = child.Kill() }
