package rig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// ClaudeAsksPermission is on the screen while Claude Code asks whether it may run a command.
const ClaudeAsksPermission = "Do you want to proceed?"

// madeUpKey has the 20 characters by which Claude Code remembers an approved key.
const madeUpKey = "not-a-real-key-00000"

// Claude is Claude Code in a terminal.
type Claude struct {
	Agent
	home string
}

// StartClaude starts Claude Code, and waits until it takes a prompt.
func (w *World) StartClaude(l Launch) *Claude {
	w.Helper()
	c := w.LaunchClaude(l)
	c.UntilReady()
	return c
}

// LaunchClaude starts Claude Code, and waits only for its process.
func (w *World) LaunchClaude(l Launch) *Claude {
	w.Helper()
	c := w.typeClaude(l)
	c.PID = c.untilRunning("claude.exe")
	return c
}

// StartBackgroundClaude runs claude --bg, and waits for the session that its daemon starts.
// The Pane is only where the command was typed.
func (w *World) StartBackgroundClaude(prompt string) *Claude {
	w.Helper()
	c := w.typeClaude(Launch{Args: []string{"--bg", prompt}})
	w.Until(func() error {
		for _, p := range processes() {
			if file, err := readClaudeSession(c.home, p.pid); err == nil && file.Kind == "bg" && file.Status != "" {
				c.PID, c.SessionID = p.pid, file.SessionID
				return nil
			}
		}
		return errors.New("no background session has begun")
	})
	return c
}

func (w *World) typeClaude(l Launch) *Claude {
	w.Helper()
	env := w.claudeEnv()
	if l.Home != "" {
		env = append(env, "CLAUDE_CONFIG_DIR="+l.Home)
	}
	w.onboardClaude(filepath.Join(cmp.Or(l.Home, sandbox.Home), ".claude.json"))
	c := &Claude{
		Agent: Agent{Pane: w.open(l, env), kind: "claude", cursor: "❯"},
		home:  cmp.Or(l.Home, sandbox.Home+"/.claude"),
	}
	// The default mode has the real API judge each command. A later --permission-mode wins.
	c.Type(append([]string{"claude", "--permission-mode", "manual"}, l.Args...)...)
	return c
}

func (w *World) claudeEnv() []string {
	return []string{
		"ANTHROPIC_BASE_URL=" + w.Model.URL,
		"ANTHROPIC_API_KEY=" + madeUpKey,
		"DISABLE_AUTOUPDATER=1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",
		"CLAUDE_CODE_NO_FLICKER=1", // or it may offer this renderer in a dialog
	}
}

// onboardClaude answers the questions of a first start. From then on the file is Claude Code's own.
func (w *World) onboardClaude(path string) {
	w.Helper()
	if !exists(path) {
		w.WriteFile(path, fmt.Sprintf(`{
			"hasCompletedOnboarding": true,
			"customApiKeyResponses": {"approved": [%q], "rejected": []},
			"projects": {%q: {"hasTrustDialogAccepted": true}, %q: {"hasTrustDialogAccepted": true}}
		}`, madeUpKey, API, Web))
	}
}

// UntilReady waits for the message box, and learns the session's id.
func (c *Claude) UntilReady() {
	c.w.Helper()
	c.UntilMatches("─\n❯")
	c.UntilStatus("idle")
}

// UntilStatus waits for Claude Code to report a status in its session file, and learns the session's id.
func (c *Claude) UntilStatus(status string) {
	c.w.Helper()
	c.w.Until(func() error {
		file, err := readClaudeSession(c.home, c.PID)
		if err == nil && file.Status != status {
			err = fmt.Errorf("claude's own status is %q, want %q", file.Status, status)
		}
		c.SessionID = file.SessionID
		return err
	})
}

// Chat has a whole turn, in which the model only gives this answer.
func (c *Claude) Chat(prompt, answer string) {
	c.w.Helper()
	c.Agent.Chat(prompt, answer)
	c.UntilStatus("idle")
}

// Clear enters /clear, and learns the new session's id.
func (c *Claude) Clear() {
	c.w.Helper()
	old := c.SessionID
	c.Submit("/clear")
	c.w.Until(func() error {
		if c.UntilStatus("idle"); c.SessionID == old {
			return errors.New("claude still has its old session")
		}
		return nil
	})
}

// Exit enters /exit, and waits for the process to end.
func (c *Claude) Exit() {
	c.w.Helper()
	c.Submit("/exit")
	c.w.UntilGone(c.PID)
}

type claudeSession struct {
	SessionID string `json:"sessionId"`
	Kind      string `json:"kind"`
	Status    string `json:"status"`
}

func readClaudeSession(home string, pid int) (file claudeSession, err error) {
	data, err := os.ReadFile(fmt.Sprintf("%s/sessions/%d.json", home, pid))
	if err != nil {
		return file, err
	}
	// It is rewritten in place, so old bytes may follow the value.
	err = json.NewDecoder(bytes.NewReader(data)).Decode(&file)
	return file, err
}
