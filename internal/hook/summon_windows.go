package hook

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func detached(program string, args []string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = os.Getenv("SystemRoot")
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
	return command
}

func start(command *exec.Cmd) error {
	if err := command.Start(); err != nil {
		return err
	}
	return command.Process.Release()
}
