//go:build linux

// Package workload fills a sandbox with what a heavy user's machine holds: Claude Code's and Codex's files, their
// look-alike processes in tmux, and a desktop's worth of other processes. It knows what a correct monitor reports.
package workload

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/flocktop/flocktop/bench/lookalike"
	"github.com/flocktop/flocktop/bench/transcript"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// Workload is the running whole. It lasts until the sandbox ends.
type Workload struct {
	TmuxPID int

	dice     *transcript.Dice
	launcher lookalike.Launcher
	live     []*session
	past     []*transcript.Transcript
}

// Build writes the files and starts the processes. One seed always gives the same text and tokens.
func Build(shape Shape, seed uint64) (*Workload, error) {
	if !sandbox.Inside() {
		return nil, sandbox.ErrOutside
	}
	w := &Workload{dice: transcript.NewDice(seed)}
	if err := w.writePast(shape); err != nil {
		return nil, fmt.Errorf("write the past sessions: %w", err)
	}
	if err := w.writeLive(shape); err != nil {
		return nil, fmt.Errorf("write the live sessions: %w", err)
	}
	if err := w.startAgents(); err != nil {
		return nil, fmt.Errorf("start the agents: %w", err)
	}
	if err := w.startBystanders(shape); err != nil {
		return nil, fmt.Errorf("start the other processes: %w", err)
	}
	return w, nil
}

// String gives the workload's real size.
func (w *Workload) String() string {
	var live, past int
	for _, s := range w.live {
		live += s.Size()
	}
	for _, t := range w.past {
		past += t.Size()
	}
	return fmt.Sprintf("%d live sessions (%d MB), %d past sessions (%d MB), %d processes",
		len(w.live), live/1e6, len(w.past), past/1e6, countProcesses())
}

func countProcesses() int {
	pids, _ := filepath.Glob("/proc/[0-9]*") // only a bad pattern fails
	return len(pids)
}

func home(path ...string) string { return filepath.Join(sandbox.Home, filepath.Join(path...)) }

func storeOf(agent transcript.Agent) string { return home("." + string(agent)) }

// writeFile also makes the folder.
func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

// makeProject returns the folder of a repository.
func makeProject(name string) (string, error) {
	return home("src", name), writeFile(home("src", name, ".git", "HEAD"), "ref: refs/heads/main\n")
}
