//go:build !windows

package control

import "os/exec"

// launchScript has nothing to do where the kernel runs scripts.
func launchScript(*exec.Cmd) {}
