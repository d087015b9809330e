package rig

import (
	"cmp"
	_ "embed" // for the configuration
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// What is on the screen while Codex asks for approval.
const (
	CodexAsksToRun   = "Would you like to run the following command?"
	CodexAsksToPatch = "Would you like to make the following edits?"
)

//go:embed codex.toml
var codexConfig string

// Codex is the Codex CLI in a terminal. Its SessionID is its thread's id.
type Codex struct {
	Agent
	home       string
	oldThreads []string // those that had begun before its own
}

// StartCodex starts Codex, and waits until it takes a prompt.
func (w *World) StartCodex(l Launch) *Codex {
	w.Helper()
	c := w.LaunchCodex(l)
	c.UntilReady()
	return c
}

// LaunchCodex starts Codex, and waits only for its process.
func (w *World) LaunchCodex(l Launch) *Codex {
	w.Helper()
	c := &Codex{home: cmp.Or(l.Home, sandbox.Home+"/.codex")}
	w.setUpCodex(c.home, l.Config)
	var env []string
	if l.Home != "" {
		env = append(env, "CODEX_HOME="+l.Home)
	}
	c.Agent = Agent{Pane: w.open(l, env), kind: "codex", cursor: "›"}
	c.oldThreads = c.threads()
	c.Type(append([]string{"codex"}, l.Args...)...)
	c.PID = c.untilRunning("codex")
	return c
}

func (w *World) setUpCodex(home, more string) {
	w.Helper()
	if config := home + "/config.toml"; !exists(config) {
		w.WriteFile(config, strings.NewReplacer("$MODEL_URL", w.Model.URL, "$API", API, "$WEB", Web).Replace(codexConfig)+more)
	}
}

// UntilReady waits for the message box, and learns the thread's id.
func (c *Codex) UntilReady() {
	c.w.Helper()
	c.UntilThreadBegins()
	c.UntilMatches(`(?i)^ +gpt-\S+ .*·`)
}

// UntilThreadBegins waits for Codex to take the lock of a new thread, and learns that thread's id.
func (c *Codex) UntilThreadBegins() {
	c.w.Helper()
	c.w.Until(func() error {
		for _, id := range c.threads() {
			if !slices.Contains(c.oldThreads, id) {
				c.SessionID = id
				return nil
			}
		}
		return errors.New("codex has begun no thread")
	})
}

// threads lists the threads that have a lock file, oldest first.
func (c *Codex) threads() []string {
	locks, _ := filepath.Glob(c.home + "/thread-writer-locks/*-*.lock")
	for i, path := range locks {
		locks[i] = strings.TrimSuffix(filepath.Base(path), ".lock")
	}
	return locks
}

// Chat has a whole turn, in which the model only gives this answer.
func (c *Codex) Chat(prompt, answer string) {
	c.w.Helper()
	c.Agent.Chat(prompt, answer)
	c.w.Until(func() error {
		if title := c.Title(); strings.ContainsFunc(title, isSpinner) {
			return fmt.Errorf("codex is still at work: %q", title)
		}
		return nil
	})
}

func isSpinner(r rune) bool { return unicode.Is(unicode.Braille, r) }

// New enters /new, and learns the new thread's id.
func (c *Codex) New() {
	c.w.Helper()
	c.oldThreads = c.threads()
	c.Submit("/new")
	c.UntilShows("Where should the new conversation run?")
	c.Choose("Use current")
	c.UntilReady()
}

// DaemonPID is the process that runs the threads of this Codex's home.
func (c *Codex) DaemonPID() int {
	c.w.Helper()
	data, err := os.ReadFile(c.home + "/app-server-daemon/daemon.pid")
	c.w.Must(err)
	var daemon struct {
		PID int `json:"pid"`
	}
	c.w.Must(json.Unmarshal(data, &daemon))
	return daemon.PID
}

// SocketLink is the path by which clients find the daemon.
func (c *Codex) SocketLink() string { return c.home + "/app-server-control/app-server-control.sock" }

// Originator is the client that the thread's rollout names as having begun it.
func (c *Codex) Originator() string {
	c.w.Helper()
	paths, _ := filepath.Glob(c.home + "/sessions/*/*/*/rollout-*-" + c.SessionID + ".jsonl")
	if len(paths) != 1 {
		c.w.Fatalf("thread %s has the rollouts %q, want one", c.SessionID, paths)
	}
	rollout, err := os.Open(paths[0])
	c.w.Must(err)
	defer rollout.Close()
	var first struct {
		Payload struct {
			Originator string `json:"originator"`
		} `json:"payload"`
	}
	c.w.Must(json.NewDecoder(rollout).Decode(&first))
	return first.Payload.Originator
}
