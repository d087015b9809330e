//go:build linux

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/flocktop/flocktop/bench/codexd"
	"github.com/flocktop/flocktop/bench/lookalike"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// exitError is the exit code of a failure that has been explained already.
type exitError int

func (c exitError) Error() string { return fmt.Sprint("exit code ", int(c)) }

const errUsage exitError = 2

func main() {
	err := run(os.Args[1:])
	if code, ok := errors.AsType[exitError](err); ok {
		os.Exit(int(code))
	}
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run picks the part that this copy of the program plays.
func run(args []string) error {
	switch {
	case len(args) == 2 && args[0] == lookalike.Verb:
		return lookalike.Become(args[1])
	case len(args) > 0 && args[0] == codexd.Verb:
		return codexd.Serve()
	}
	opts, err := parseOptions(args)
	if err != nil {
		return err
	}
	if sandbox.Inside() {
		return runInside(opts)
	}
	return enterSandbox(opts, args)
}

// enterSandbox runs this program again in a sandbox, with the flocktop to measure first on the PATH.
func enterSandbox(opts options, args []string) error {
	if err := errors.Join(findPrograms(opts.programs()), sandbox.Available()); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "flocktop-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	const module = "github.com/flocktop/flocktop"
	if err := errors.Join(provide(ctx, module, opts.binary, filepath.Join(dir, "flocktop")),
		provide(ctx, module+"/bench/baseline", "", filepath.Join(dir, "baseline"))); err != nil {
		return err
	}
	share := []string{dir}
	if peer, err := exec.LookPath(ccusage); err == nil { // it may lie in /tmp or the home, which the sandbox hides
		share = append(share, filepath.Dir(peer))
	}
	for _, args := range opts.runs(args) {
		err = errors.Join(err, sandbox.Run(ctx, sandbox.Options{Share: share, Env: []string{"PATH=" + dir + ":" + os.Getenv("PATH"), sharedVariable + "=" + dir}}, args...))
	}
	return passOnExitCode(err)
}

func passOnExitCode(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exitError(exit.ExitCode())
	}
	return err
}
