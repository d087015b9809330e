// Package sandbox runs the current program again on a small private machine, so that tests and benchmarks can
// start, list and signal processes without meeting the user's own.
//
// A sandbox has its own process table, loopback as its only network, an ordinary user, a clean environment, and a
// /tmp in memory that holds an empty home. When the program exits, or the one that started it dies, every process
// in the sandbox ends and its files vanish. It guards against mistakes, not against hostile code.
//
//	if !sandbox.Inside() {
//		return sandbox.Run(ctx, sandbox.Options{Share: []string{binary}}, os.Args[1:]...)
//	}
//	cmd := sandbox.Exec(ctx, binary, "list")
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// The sandbox's folders. They are short because the path of a Unix socket is limited to 108 bytes.
const (
	Home       = "/tmp/home"
	tempDir    = "/tmp/tmp"
	runtimeDir = "/tmp/run"
)

// ErrOutside is the error of a command that was to run in a sandbox, but is not in one.
var ErrOutside = errors.New("refusing to run outside a sandbox")

// Options says what a sandbox gets from outside, besides PATH.
type Options struct {
	// Share lists files and folders that keep their path inside even if they are under /tmp.
	// The program and the working folder are always shared.
	Share []string
	// Env holds more NAME=value pairs. They win over the sandbox's own.
	Env []string
	// Admin lets the program mount file systems and lower the kernel's limits, for the sandbox alone.
	Admin bool
}

// Command returns a command that runs the current program with args in a new sandbox.
// Its exit code is the program's, and killing it ends the whole sandbox.
func Command(ctx context.Context, opts Options, args ...string) *exec.Cmd {
	return command(ctx, opts, args, false)
}

// Run runs Command on this process's standard streams.
func Run(ctx context.Context, opts Options, args ...string) error {
	cmd := Command(ctx, opts, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

// Exec is exec.CommandContext for a program that must never see the real machine.
// Outside a sandbox the command fails with ErrOutside instead of starting.
func Exec(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	if !Inside() {
		cmd.Err = fmt.Errorf("%s: %w", program, ErrOutside)
	}
	return cmd
}

// Inside reports whether this process is in a sandbox. It asks the process table, so no variable can fake it.
func Inside() bool { return inside() }

// Available returns nil if this machine can make a sandbox, and otherwise what stands in the way.
func Available() error { return trial() }

var trial = sync.OnceValue(func() error {
	out, err := command(context.Background(), Options{}, nil, true).CombinedOutput()
	if err != nil {
		return fmt.Errorf("a sandbox needs Linux with unprivileged user namespaces: %w",
			errors.Join(err, remark(out)))
	}
	return nil
})

func remark(output []byte) error {
	if text := strings.TrimSpace(string(output)); text != "" {
		return errors.New(text)
	}
	return nil
}
