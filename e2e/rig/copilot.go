package rig

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// Copilot is GitHub Copilot CLI in a terminal.
type Copilot struct {
	Agent
	home   string
	client string   // to which the model bills all the sessions of this process
	had    []string // its sessions so far
}

// StartCopilot starts Copilot with a new session, and waits until it takes a prompt.
func (w *World) StartCopilot(l Launch) *Copilot {
	w.Helper()
	c := w.LaunchCopilot(l)
	c.untilNewSession()
	return c
}

// LaunchCopilot starts Copilot and waits for its message box, but does not learn the session's id.
func (w *World) LaunchCopilot(l Launch) *Copilot {
	w.Helper()
	c := &Copilot{home: cmp.Or(l.Home, sandbox.Home+"/.copilot"), client: fmt.Sprint("copilot-", len(w.panes))}
	env := []string{
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_PROVIDER_BASE_URL=" + w.Model.ChatURL(c.client),
		"COPILOT_PROVIDER_API_KEY=made-up", "COPILOT_MODEL=claude-sonnet-5.5", "COPILOT_PROVIDER_MAX_PROMPT_TOKENS=400000",
	}
	if l.Home != "" {
		env = append(env, "COPILOT_HOME="+l.Home)
	}
	if config := c.home + "/config.json"; !exists(config) {
		w.WriteFile(config, fmt.Sprintf(`{"trustedFolders":[%q,%q]}`, API, Web))
	}
	c.Agent = Agent{Pane: w.open(l, env), kind: "copilot", cursor: "❯"}
	c.Type(append([]string{"copilot"}, l.Args...)...)
	c.PID = c.untilRunning("copilot")
	c.untilStarted("/ commands")
	return c
}

func (c *Copilot) untilNewSession() {
	c.w.Helper()
	c.w.Until(func() error {
		locks, _ := filepath.Glob(fmt.Sprintf("%s/session-state/*/inuse.%d.lock", c.home, c.PID))
		for _, lock := range locks {
			if id := filepath.Base(filepath.Dir(lock)); !slices.Contains(c.had, id) {
				c.SessionID, c.had = id, append(c.had, id)
				return nil
			}
		}
		return errors.New("copilot has locked no new session")
	})
}

// Begin enters /new or /clear, and learns the new session's id.
func (c *Copilot) Begin(command string) {
	c.w.Helper()
	c.had = append(c.had, c.SessionID)
	c.Paste(command + " ")
	c.UntilShows("❯ " + command)
	c.Read() // it sometimes drops an early Enter
	c.Press("Enter")
	c.untilNewSession()
}

// UsageAsBilled checks the token counts against the model's ledger, for the only session that the process has had.
func (c *Copilot) UsageAsBilled() Check {
	return (&Agent{Pane: c.Pane, SessionID: c.client}).UsageAsBilled()
}

// Events is the path of the session's log.
func (c *Copilot) Events() string { return c.home + "/session-state/" + c.SessionID + "/events.jsonl" }
