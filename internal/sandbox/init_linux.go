package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// setupFailed is the exit code of a sandbox that could not be made, as in env(1) and docker.
const setupFailed = 125

// Process 1 is the program itself, taken over here so that no main function can forget to hand over.
// Initialisers also run on the main thread, which matters because capabilities belong to a thread.
func init() {
	if os.Getpid() != 1 || os.Args[0] != initName {
		return
	}
	code, err := runInit()
	if err != nil {
		fmt.Fprintln(os.Stderr, "sandbox:", err)
		code = setupFailed
	}
	// Unlike os.Exit, this skips the second for which the race detector lingers.
	unix.Exit(code)
}

func runInit() (exitCode int, err error) {
	var p plan
	if err := json.Unmarshal([]byte(os.Getenv(planVariable)), &p); err != nil {
		return 0, fmt.Errorf("read the plan: %w", err)
	}
	if err := os.Unsetenv(planVariable); err != nil {
		return 0, err
	}
	if err := mountPrivateFiles(p.Share); err != nil {
		return 0, err
	}
	if err := raiseLoopback(); err != nil {
		return 0, fmt.Errorf("bring loopback up: %w", err)
	}
	if err := dropCapabilities(p.Admin); err != nil {
		return 0, fmt.Errorf("drop capabilities: %w", err)
	}
	if p.Trial {
		return 0, nil
	}
	program, err := os.StartProcess(p.Program, append([]string{p.Program}, p.Args...),
		&os.ProcAttr{Dir: p.Dir, Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
	if err != nil {
		return 0, err
	}
	return reapUntil(program.Pid)
}

func dropCapabilities(admin bool) error {
	if admin {
		return unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_LOWER, unix.CAP_NET_ADMIN, 0, 0)
	}
	return unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0)
}

// reapUntil collects orphans, as any init does, until pid ends. It returns that one's exit code as a shell would.
func reapUntil(pid int) (exitCode int, err error) {
	for {
		var status unix.WaitStatus
		ended, err := unix.Wait4(-1, &status, 0, nil)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return 0, fmt.Errorf("wait: %w", err)
		case ended == pid && status.Signaled():
			return 128 + int(status.Signal()), nil
		case ended == pid:
			return status.ExitStatus(), nil
		}
	}
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
