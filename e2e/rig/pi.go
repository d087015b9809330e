package rig

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/sandbox"
)

const piProvider = `%q: {"baseUrl": %q, "api": "openai-completions", "apiKey": "made-up",
 "models": [{"id": "scripted", "contextWindow": 100000, "maxTokens": 8000, "cost": {"input": 1, "output": 10, "cacheRead": 0.1, "cacheWrite": 0}}]}`

// Pi is Pi in a terminal. It has no SessionID before its first prompt.
type Pi struct {
	Agent
	home string
}

// StartPi starts Pi, and waits until it takes a prompt. The model bills it to client, which is "a" or "b".
func (w *World) StartPi(client string, l Launch) *Pi {
	w.Helper()
	c := &Pi{home: cmp.Or(l.Home, sandbox.Home+"/.pi/agent")}
	provider := func(name string) string { return fmt.Sprintf(piProvider, name, w.Model.ChatURL(name)) }
	w.WriteFile(c.home+"/models.json", `{"providers": {`+provider("a")+", "+provider("b")+"}}")
	env := []string{"PI_OFFLINE=1"}
	if l.Home != "" {
		env = append(env, "PI_CODING_AGENT_DIR="+l.Home)
	}
	c.Agent = Agent{Pane: w.open(l, env), kind: "pi", cursor: "─+(?s)"} // its box has no mark, only a rule and a newline
	c.Type(append([]string{"pi", "--provider", client, "--model", "scripted"}, l.Args...)...)
	c.PID = c.untilRunning("node")
	c.untilStarted("%/100k")
	c.UntilTitled("π")
	return c
}

// Begin does what gives a first prompt, and learns the id of the session that this makes.
func (c *Pi) Begin(prompt func()) {
	c.w.Helper()
	pattern := c.home + "/sessions/*/*.jsonl"
	before, _ := filepath.Glob(pattern)
	prompt()
	c.w.Until(func() error {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			if !slices.Contains(before, path) {
				_, c.SessionID, _ = strings.Cut(strings.TrimSuffix(filepath.Base(path), ".jsonl"), "_")
				return nil
			}
		}
		return errors.New("pi has written no session")
	})
}
