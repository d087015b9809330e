package rig

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/internal/sandbox"
)

const (
	// patience is how long anything may take. It is only ever used up by a failure, so it allows for a busy machine.
	patience     = time.Minute
	pollInterval = 50 * time.Millisecond
	// startTime is for an agent's start, which alone can take ten seconds of CPU.
	startTime = 2 * patience

	// raceLog is the start of the name of each file to which the race detector reports.
	raceLog = "/tmp/race"
)

// The user's projects. Each is a git repository on Branch, made when an agent first starts in it.
const (
	API       = sandbox.Home + "/api"
	Web       = sandbox.Home + "/web"
	Untrusted = sandbox.Home + "/downloaded" // the agents ask whether to trust this one
	Branch    = "auth"
)

// World is one user's machine for the length of one story. A failure in any of its methods ends the story.
type World struct {
	*testing.T
	Model *model.Server

	watcher  *watcher
	lastList string
	servers  map[string]*Tmux
	panes    []*Pane
	outer    *World   // reports on the panes of a machine within it
	enter    []string // goes before each command, for a machine within the sandbox
}

func newWorld(t *testing.T) *World {
	w := &World{T: t, Model: model.Start(), servers: map[string]*Tmux{}}
	t.Chdir(sandbox.Home)
	w.RestartWatcher()
	t.Cleanup(func() {
		w.reportRaces()
		if t.Failed() {
			w.describe()
		}
		w.Model.Close()
	})
	return w
}

// Until waits for a condition, which says what is wrong for as long as it does not hold.
func (w *World) Until(condition func() error) {
	w.Helper()
	w.within(patience, condition)
}

func (w *World) within(limit time.Duration, condition func() error) {
	w.Helper()
	began := time.Now()
	for err := condition(); err != nil; err = condition() {
		if time.Since(began) > limit {
			w.Fatalf("after %v: %v", limit, err)
		}
		time.Sleep(max(pollInterval, time.Since(began)/8)) // each look starts a process, and so slows what is waited for
	}
}

// UntilHeld waits until the model holds a reply at the gate.
func (w *World) UntilHeld(gate *model.Gate) {
	w.Helper()
	w.Until(func() error {
		if !gate.Reached() {
			return errors.New("the model has not reached the gate")
		}
		return nil
	})
}

// UntilExists waits for a file.
func (w *World) UntilExists(path string) {
	w.Helper()
	w.Until(func() error {
		_, err := os.Stat(path)
		return err
	})
}

// Must ends the story on an error.
func (w *World) Must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// WriteFile writes a file, and the folders that lead to it.
func (w *World) WriteFile(path, content string) {
	w.Helper()
	w.Must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.Must(os.WriteFile(path, []byte(content), 0o600))
}

func (w *World) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	argv := slices.Concat(w.enter, []string{program}, args)
	return sandbox.Exec(ctx, argv[0], argv[1:]...)
}

// Run runs a program that should succeed, and returns its output without the final newline.
func (w *World) Run(program string, args ...string) string {
	w.Helper()
	out, err := w.command(w.Context(), program, args...).CombinedOutput()
	if err != nil {
		w.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

func (w *World) makeProject(dir string) {
	w.Helper()
	w.Need("git", "git")
	if !exists(dir + "/.git") {
		w.Run("git", "init", "--initial-branch="+Branch, dir)
		w.Run("git", "-C", dir, "-c", "user.name=User", "-c", "user.email=user@example.com",
			"commit", "--allow-empty", "--message=Begin")
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (w *World) reportRaces() {
	logs, _ := filepath.Glob(raceLog + ".*")
	for _, path := range logs {
		report, _ := os.ReadFile(path)
		w.Errorf("%s", report)
	}
}

// describe prints what a person would look at after a failure.
func (w *World) describe() {
	w.Logf("the last board from watch --json:\n%s%s", w.watcher.lastLine(), w.watcher.remarks())
	w.Logf("the last board from list --json:\n%s", w.lastList)
	for _, pane := range w.panes {
		w.Logf("pane %s of tmux server %q:\n%s", pane.ID, pane.Server.Name, pane.lastWords())
	}
	w.Logf("processes:\n%s", describeProcesses())
}
