package rig

import (
	"errors"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/sandbox"
)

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
