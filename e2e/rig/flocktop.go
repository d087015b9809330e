package rig

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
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
	ctx, cancel := context.WithTimeout(w.Context(), patience)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := w.command(ctx, os.Getenv(binaryVariable), args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	var exit *exec.ExitError
	if err := cmd.Run(); ctx.Err() != nil || err != nil && !errors.As(err, &exit) {
		w.Fatalf("flocktop %q: %v\n%s", args, errors.Join(err, ctx.Err()), &stderr)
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
