package rig

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// Result is how a run of flocktop ended.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

func flocktopCommand(ctx context.Context, args ...string) *exec.Cmd {
	return sandbox.Exec(ctx, os.Getenv(binaryVariable), args...)
}

// Flocktop runs one command, with pipes for its output.
func (w *World) Flocktop(args ...string) Result {
	w.Helper()
	return w.resultOf(os.Getenv(binaryVariable), args...)
}

// Shell runs a line of bash, with flocktop on its PATH. A pipeline fails if any part of it does.
func (w *World) Shell(line string) Result {
	w.Helper()
	return w.resultOf("bash", "-o", "pipefail", "-c", line)
}

func (w *World) resultOf(program string, args ...string) Result {
	w.Helper()
	ctx, cancel := context.WithTimeout(w.Context(), patience)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := w.command(ctx, program, args...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, patience
	var exit *exec.ExitError
	if err := cmd.Run(); ctx.Err() != nil || err != nil && !errors.As(err, &exit) {
		w.Fatalf("%s %q: %v\n%s", filepath.Base(program), args, errors.Join(err, ctx.Err()), &stderr)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Output runs a command that should succeed, and returns what it printed.
func (w *World) Output(args ...string) string {
	w.Helper()
	result := w.Flocktop(args...)
	if result.ExitCode != 0 {
		w.Fatalf("flocktop %q: exit code %d\n%s", args, result.ExitCode, result.Stderr)
	}
	return result.Stdout
}

// List runs list --json with more flags.
func (w *World) List(flags ...string) (board Board) {
	w.Helper()
	w.lastList = w.Output(append([]string{"list", "--json"}, flags...)...)
	w.Must(json.Unmarshal([]byte(w.lastList), &board))
	return board
}

// Show runs show --json.
func (w *World) Show(session string) (shown Session) {
	w.Helper()
	w.Must(json.Unmarshal([]byte(w.Output("show", "--json", session)), &shown))
	return shown
}

// Prints checks the exit code of a line of bash, and that it printed some words, on either stream.
func (w *World) Prints(line string, code int, words ...string) {
	w.Helper()
	got := w.Shell(line)
	if got.ExitCode != code {
		w.Errorf("%.200s: exit code %d, want %d\n%.2000s%.2000s", line, got.ExitCode, code, got.Stdout, got.Stderr)
	}
	for _, word := range words {
		if !strings.Contains(got.Stdout+got.Stderr, word) {
			w.Errorf("%.200s does not print %q:\n%.2000s%.2000s", line, word, got.Stdout, got.Stderr)
		}
	}
}
