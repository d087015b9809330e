package rig

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/flocktop/flocktop/internal/sandbox"
)

const openCodeConfig = `// The scripted model, at a price that only OpenCode knows.
{"autoupdate": false, "share": "disabled", "snapshot": false, "model": "lab/scripted", "small_model": "lab/scripted", "enabled_providers": ["lab"],
 "permission": {"bash": "ask", "edit": "ask"},
 "provider": {"lab": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": %q, "apiKey": "made-up"},
  "models": {"scripted": {"limit": {"context": 100000, "output": 8000}, "cost": {"input": 1, "output": 10, "cache_read": 0.1}}}}}}`

// OpenCode is OpenCode in a terminal. It has no SessionID before its first prompt.
type OpenCode struct {
	Agent
	client, log string
}

// StartOpenCode starts OpenCode, and waits until it takes a prompt. Its Home is XDG_DATA_HOME.
func (w *World) StartOpenCode(client string, l Launch) *OpenCode {
	w.Helper()
	config := sandbox.Home + "/" + client + ".jsonc"
	w.WriteFile(config, fmt.Sprintf(openCodeConfig, w.Model.ChatURL(client)))
	env := []string{"OPENCODE_CONFIG=" + config, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true"}
	data := sandbox.Home + "/.local/share"
	if l.Home != "" {
		data, env = l.Home, append(env, "XDG_DATA_HOME="+l.Home)
	}
	c := &OpenCode{Agent: Agent{Pane: w.open(l, env), kind: "opencode", cursor: " +┃ "}, client: client, log: data + "/opencode/log/opencode.log"}
	c.Type(append([]string{"opencode"}, l.Args...)...)
	c.PID = c.untilRunning("opencode.exe")
	c.untilStarted("ctrl+p commands")
	return c
}

// Begin does what gives a first prompt, and learns the id of the session that this makes.
func (c *OpenCode) Begin(prompt func()) {
	c.w.Helper()
	before, billed := c.sessions(), c.w.Model.Billed(c.client)
	prompt()
	c.w.within(startTime, func() error {
		if c.w.Model.Billed(c.client) == billed { // much of it loads only now
			return errors.New("opencode has not asked the model")
		}
		for _, id := range c.sessions() {
			if !slices.Contains(before, id) {
				c.SessionID = id
				return nil
			}
		}
		return errors.New("opencode has made no session")
	})
}

func (c *OpenCode) sessions() (ids []string) {
	log, _ := os.ReadFile(c.log)
	for _, match := range regexp.MustCompile(`message=created id=(\S+) .* parentID=undefined`).FindAllSubmatch(log, -1) {
		ids = append(ids, string(match[1]))
	}
	return ids
}
