package rig

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// Hook runs `flocktop hook`, which must exit 0 and print nothing whatever it is given.
func (w *World) Hook(payload string, args ...string) {
	w.Helper()
	cmd := flocktopCommand(w.Context(), append([]string{"hook"}, args...)...)
	cmd.Stdin = strings.NewReader(payload)
	if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
		w.Fatalf("hook %q, given %.100q: %v\n%s", args, payload, err, out)
	}
}

// InstallHooksFromACopy returns the copy of flocktop that the hooks run, for the story to delete.
func (w *World) InstallHooksFromACopy(agent string) string {
	w.Helper()
	const copied = sandbox.Home + "/my tools/flocktop"
	w.Run("install", "-D", os.Getenv(binaryVariable), copied)
	w.Run(copied, "hooks", "install", agent)
	w.ShareHooks()
	return copied
}

// HideClaudeFromTmux has Claude Code start on a bare pty, which flocktop can
// neither read nor type into. The story still sees it through its pane.
func (w *World) HideClaudeFromTmux() {
	w.Helper()
	w.Need("script", "bsdutils")
	w.needAgents()
	claude, err := exec.LookPath("claude")
	w.Must(err)
	const wrapper = sandbox.Home + "/bin/claude"
	w.WriteFile(wrapper, fmt.Sprintf("#!/bin/sh\nunset TMUX TMUX_PANE\nexec script -qec \"exec %s $*\" /dev/null\n", claude))
	w.Must(os.Chmod(wrapper, 0o700))
	w.Setenv("PATH", sandbox.Home+"/bin:"+os.Getenv("PATH"))
}

// UntilRunning waits until exactly this many processes have a command line that ends so, and returns their pids.
func (w *World) UntilRunning(count int, ending string) (pids []int) {
	w.Helper()
	w.Until(func() error {
		pids = nil
		for _, p := range slices.DeleteFunc(processes(), func(p process) bool { return !strings.HasSuffix(p.command, ending) }) {
			pids = append(pids, p.pid)
		}
		if len(pids) != count {
			return fmt.Errorf("%d processes run %q, want %d", len(pids), ending, count)
		}
		return nil
	})
	return pids
}

// StartClaudeUnattended runs claude -p, and returns the pane that gets its output.
func (w *World) StartClaudeUnattended(prompt string) *Pane {
	w.Helper()
	return w.typeClaude(Launch{Args: []string{"-p", prompt}}).Pane
}

// ShareHooks lets the story's watch, whose state is its own, read what hooks record.
func (w *World) ShareHooks() {
	w.Helper()
	const hooks = sandbox.Home + "/.local/state/flocktop/hooks"
	w.Must(os.MkdirAll(hooks, 0o700))
	w.Must(os.MkdirAll(w.watcher.state+"/flocktop", 0o700))
	w.Must(os.Symlink(hooks, w.watcher.state+"/flocktop/hooks"))
}

// Answerable checks that flocktop has a way to answer the prompt.
func Answerable(s Session) error {
	return same("prompt.answerable", s.Prompt != nil && s.Prompt.Answerable, true)
}
