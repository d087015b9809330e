package sandbox

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// initName is argv[0] of a sandbox's process 1.
	initName = "sandbox-init"
	// planVariable carries the plan to process 1, which does not pass it on.
	planVariable = "SANDBOX_PLAN"
	// userID is the uid and gid inside. Some agents refuse to work as root.
	userID = 1000
)

// plan is what process 1 has to do.
type plan struct {
	Program string
	Args    []string
	Dir     string
	Share   []string
	Admin   bool
	Trial   bool // set the sandbox up, but run nothing
}

func inside() bool {
	argv, err := os.ReadFile("/proc/1/cmdline")
	return err == nil && strings.HasPrefix(string(argv), initName+"\x00")
}

func command(ctx context.Context, opts Options, args []string, trial bool) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/proc/self/exe")
	cmd.Args = []string{initName}
	encoded, err := encodePlan(opts, args, trial)
	if err != nil {
		cmd.Err = err
		return cmd
	}
	cmd.Env = append(append(environment(), opts.Env...), planVariable+"="+encoded)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWIPC,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: userID, HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: userID, HostID: os.Getegid(), Size: 1}},
		// An ordinary user keeps only ambient capabilities across exec, and process 1 needs the first two to set up.
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SYS_RESOURCE},
		// When process 1 dies the kernel kills the rest of its namespace.
		Pdeathsig: unix.SIGKILL,
	}
	return cmd
}

func encodePlan(opts Options, args []string, trial bool) (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	dir, err := unix.Getwd()
	if err != nil {
		return "", err
	}
	p := plan{Program: program, Args: args, Dir: dir, Admin: opts.Admin, Trial: trial}
	for _, path := range append([]string{dir, program}, opts.Share...) {
		abs, err := filepath.Abs(path)
		if err != nil {
			return "", err
		}
		p.Share = append(p.Share, abs)
	}
	encoded, err := json.Marshal(p)
	return string(encoded), err
}

func environment() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + Home,
		"TMPDIR=" + tempDir,
		"TMUX_TMPDIR=" + tempDir,
		"XDG_RUNTIME_DIR=" + runtimeDir,
		"USER=user",
		"SHELL=/bin/bash",
		"LANG=C.UTF-8",
		"TERM=xterm-256color",
	}
}
