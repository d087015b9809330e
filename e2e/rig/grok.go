package rig

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// GrokOffersEverything is on the screen while a dialog's marked option is the one that turns all approvals off.
const GrokOffersEverything = "1 (●) Yes, and don't ask again for anything"

const grokConfig = `[cli]
auto_update = false
[features]
telemetry = false
[model.scripted]
model = "grok-4.7"
base_url = %q
api_key = "made-up"
context_window = 400000
`

// Grok is Grok CLI in a terminal.
type Grok struct {
	Agent
	home string
}

// StartGrok starts Grok, and waits until it takes a prompt.
func (w *World) StartGrok(l Launch) *Grok {
	w.Helper()
	return w.startGrok("grok", l)
}

// StartGrokAsAgent starts it by the second name that its install script gives it.
func (w *World) StartGrokAsAgent(l Launch) *Grok {
	w.Helper()
	w.needAgents()
	program, err := exec.LookPath("grok")
	w.Must(err)
	const link = sandbox.Home + "/bin/agent"
	w.Must(os.MkdirAll(filepath.Dir(link), 0o700))
	w.Must(os.Symlink(program, link))
	return w.startGrok(link, l)
}

func (w *World) startGrok(program string, l Launch) *Grok {
	w.Helper()
	g := w.LaunchGrok(program, l)
	g.untilRegistered()
	g.UntilShows("│ ❯")
	return g
}

// LaunchGrok starts Grok by a program's name, and waits only for its process.
func (w *World) LaunchGrok(program string, l Launch) *Grok {
	w.Helper()
	g := &Grok{home: cmp.Or(l.Home, sandbox.Home+"/.grok")}
	env := w.setUpGrok(g)
	if l.Home != "" {
		env = append(env, "GROK_HOME="+l.Home)
	}
	g.Agent = Agent{Pane: w.open(l, env), kind: "grok"}
	g.Type(append([]string{program, "--model", "scripted"}, l.Args...)...)
	g.PID = g.untilRunning("grok-native")
	return g
}

// setUpGrok returns the environment that leads it to the model.
func (w *World) setUpGrok(g *Grok) []string {
	w.Helper()
	url := w.Model.ChatURL(g.client())
	w.Model.SetHousekeeping(g.client(), func(r model.ChatRequest) bool {
		return len(r.Tools) < 3 || strings.HasPrefix(r.Header.Get("X-Grok-Req-Id"), "xai-")
	})
	if config := g.home + "/config.toml"; !exists(config) {
		w.WriteFile(config, fmt.Sprintf(grokConfig, url))
	}
	return []string{"XAI_API_KEY=made-up", "GROK_XAI_API_BASE_URL=" + url, "GROK_CLI_CHAT_PROXY_BASE_URL=" + url}
}

// client is whom the model bills: all the sessions of one home.
func (g *Grok) client() string { return "grok" + filepath.Base(g.home) }

// untilRegistered waits for the registry to give the process another session, and learns its id.
func (g *Grok) untilRegistered() {
	g.w.Helper()
	g.w.Until(func() error {
		var entries []struct {
			ID  string `json:"session_id"`
			PID int    `json:"pid"`
		}
		data, _ := os.ReadFile(g.home + "/active_sessions.json")
		_ = json.Unmarshal(data, &entries) // it may be half-written
		for _, entry := range entries {
			if entry.PID == g.PID && entry.ID != g.SessionID {
				g.SessionID = entry.ID
				return nil
			}
		}
		return errors.New("grok has registered no new session")
	})
}

// Prompt sends a prompt, to which the model gives these replies and then model.Closing.
func (g *Grok) Prompt(text string, replies ...model.Step) {
	g.w.Helper()
	g.w.Model.Script(text, replies...)
	g.Submit(text)
}

// Submit enters a line in the message box.
func (g *Grok) Submit(text string) {
	g.w.Helper()
	g.Paste(text + " ")
	g.UntilMatches("│ ❯ " + regexp.QuoteMeta(text))
	g.Press("Enter")
}

// New enters /new, and learns the new session's id.
func (g *Grok) New() {
	g.w.Helper()
	g.Submit("/new")
	g.untilRegistered()
}

// UsageAsBilled checks the token counts against the model's ledger, for the only session that a home has had.
func (g *Grok) UsageAsBilled() Check {
	return (&Agent{Pane: g.Pane, SessionID: g.client()}).UsageAsBilled()
}

// Record is a file of the session's folder.
func (g *Grok) Record(name string) string {
	g.w.Helper()
	paths, _ := filepath.Glob(g.home + "/sessions/*/" + g.SessionID + "/" + name)
	if len(paths) != 1 {
		g.w.Fatalf("session %s has the files %q, want one %s", g.SessionID, paths, name)
	}
	data, err := os.ReadFile(paths[0])
	g.w.Must(err)
	return string(data)
}
