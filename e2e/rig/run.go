package rig

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// RunsFolder has a folder for each headless run.
const RunsFolder = sandbox.Home + "/.local/state/flocktop/runs"

// Run is a session's headless run.
type Run struct {
	ID          string `json:"id"`
	Status      string `json:"status"`
	AllowWrites bool   `json:"allow_writes"`
	ExitCode    *int   `json:"exit_code"`
	Error       string `json:"error"`
	Retryable   bool   `json:"retryable"`
}

// LogIn sets up Claude Code, Codex, Gemini CLI and Grok, and gives the commands that follow what leads those to the model.
func (w *World) LogIn() {
	w.Helper()
	w.needAgents()
	w.makeProject(API)
	w.onboardClaude(sandbox.Home + "/.claude.json")
	w.setUpCodex(sandbox.Home+"/.codex", "")
	w.SetUpGemini("")
	for _, pair := range slices.Concat(w.claudeEnv(), w.geminiEnv("gemini"), w.setUpGrok(&Grok{home: sandbox.Home + "/.grok"})) {
		name, value, _ := strings.Cut(pair, "=")
		w.Setenv(name, value)
	}
}

// UntilBegun waits until the agent of a run has printed something. Gemini CLI takes long on a busy machine.
func (w *World) UntilBegun(id string) {
	w.Helper()
	_, run, _ := strings.Cut(id, ":")
	w.within(2*patience, func() error {
		if info, err := os.Stat(RunsFolder + "/" + run + "/stream.jsonl"); err != nil || info.Size() > 0 {
			return err
		}
		return errors.New("the agent has printed nothing")
	})
}

// UntilRun waits until the run that an id names has a status, and returns its session.
func (w *World) UntilRun(id, status string) (s Session) {
	w.Helper()
	w.Until(func() error {
		if s = w.Show(id); s.Run == nil {
			return errors.New(id + " is no run")
		}
		if s.Run.Status != "running" && s.Run.Status != status {
			w.Fatalf("the run is %+v, want %s", s.Run, status)
		}
		return same("status", s.Run.Status, status)
	})
	return s
}
