package rig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// GeminiModel is the model that Gemini CLI and Qwen Code are set to, so that both have a price.
const GeminiModel = "gemini-2.5-pro"

// GeminiPrice is that model's, for a request of up to 200,000 tokens.
var GeminiPrice = Price{Input: 1.25, CacheRead: 0.125, Output: 10}

// Gemini is Gemini CLI in a terminal, or Qwen Code, which descends from it.
type Gemini struct {
	Agent
	client string // to which the model bills its requests
	// before is what that client had been billed when this session began.
	before model.Tokens
	// newSession returns the id of the session that it has now, if that is not the one in SessionID.
	newSession func() (string, error)
}

// StartGemini starts Gemini CLI, and waits until it takes a prompt. A Launch's Home is the folder above .gemini.
func (w *World) StartGemini(l Launch) *Gemini {
	w.Helper()
	g := &Gemini{client: fmt.Sprint("gemini-", len(w.panes))}
	env := w.geminiEnv(g.client)
	if l.Home != "" {
		env = append(env, "GEMINI_CLI_HOME="+l.Home)
	}
	home := w.SetUpGemini(l.Home)
	known := geminiSessions(home)
	g.newSession = func() (string, error) {
		if at := slices.Index(l.Args, "--resume"); at >= 0 && g.SessionID == "" {
			return l.Args[at+1], nil
		}
		for _, id := range geminiSessions(home) {
			if !slices.Contains(known, id) {
				known = append(known, id)
				return id, nil
			}
		}
		return "", errors.New("gemini has made no new transcript")
	}
	g.Agent = Agent{Pane: w.open(l, env), kind: "gemini", cursor: "●"}
	g.start(l)
	return g
}

func (w *World) geminiEnv(client string) []string {
	return []string{"GEMINI_API_KEY=" + madeUpKey, "GOOGLE_GEMINI_BASE_URL=" + w.Model.GeminiURL(client)}
}

// SetUpGemini answers the questions of a first start, and returns the home.
func (w *World) SetUpGemini(above string) string {
	w.Helper()
	home := cmp.Or(above, sandbox.Home) + "/.gemini"
	if !exists(home + "/settings.json") {
		w.WriteFile(home+"/settings.json", `{
			"security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": false}},
			"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
			"privacy": {"usageStatisticsEnabled": false}, "model": {"name": "`+GeminiModel+`"}
		}`)
	}
	return home
}

func geminiSessions(home string) (ids []string) {
	paths, _ := filepath.Glob(home + "/tmp/*/chats/session-*.jsonl")
	for _, path := range paths {
		var header struct {
			ID string `json:"sessionId"`
		}
		if data, err := os.ReadFile(path); err == nil && json.NewDecoder(bytes.NewReader(data)).Decode(&header) == nil && header.ID != "" {
			ids = append(ids, header.ID)
		}
	}
	return ids
}

func (g *Gemini) start(l Launch) {
	g.w.Helper()
	g.Type(append([]string{g.kind}, l.Args...)...)
	g.untilStarted("Type your message")
	for g.PID = g.untilRunning("node"); !isWorker(g.PID); {
		var found bool
		if g.PID, found = nearestDescendant(g.PID, "node"); !found {
			g.w.Fatalf("%s has no worker below its launcher", g.kind)
		}
	}
	g.untilNewSession()
}

func isWorker(pid int) bool {
	environ, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return bytes.Contains(environ, []byte("_NO_RELAUNCH=true"))
}

func (g *Gemini) untilNewSession() {
	g.w.Helper()
	g.w.Until(func() error {
		id, err := g.newSession()
		if err == nil {
			g.SessionID, g.before = id, g.w.Model.Billed(g.client)
		}
		return err
	})
}

// Send has flocktop send a prompt, to which the model gives these replies and then model.Closing.
func (g *Gemini) Send(text string, replies ...model.Step) {
	g.w.Helper()
	g.w.Model.Script(text, replies...)
	g.w.Output("send", g.ID(), text)
}

// Submit enters a line in the message box, as the user would.
func (g *Gemini) Submit(text string) {
	g.w.Helper()
	g.Paste(text + " ")
	g.UntilMatches(`^ ?[>*] ` + regexp.QuoteMeta(text))
	g.Read() // an Enter that follows a paste at once is a part of it
	g.Press("Enter")
}

// Clear enters /clear, and learns the new session's id.
func (g *Gemini) Clear() {
	g.w.Helper()
	for err := error(nil); err == nil; { // pass over those that other processes have made
		_, err = g.newSession()
	}
	g.Submit("/clear")
	g.untilNewSession()
}

// UsageAsBilled checks the token counts against the model's own ledger, since this session began.
// resumed are the earlier runs of the same session.
func (g *Gemini) UsageAsBilled(resumed ...*Gemini) Check {
	return func(s Session) error {
		var want model.Tokens
		for _, run := range append(resumed, g) {
			billed := g.w.Model.Billed(run.client)
			want.Input += billed.Input - run.before.Input
			want.CacheRead += billed.CacheRead - run.before.CacheRead
			want.Output += billed.Output - run.before.Output
		}
		if s.Usage == nil || want.Total() == 0 {
			return fmt.Errorf("usage is %+v, and the model has billed %+v", s.Usage, want)
		}
		return same("usage", model.Tokens{Input: s.Usage.Input, CacheWrite: s.Usage.CacheWrite, CacheRead: s.Usage.CacheRead, Output: s.Usage.Output}, want)
	}
}

// Resumes checks the command that flocktop gives to bring a session back.
func (g *Gemini) Resumes(env ...string) {
	g.w.Helper()
	want := strings.Join(append(env, g.kind, "--resume", g.SessionID), " ")
	if shown := g.w.Output("show", g.ID()); !strings.Contains(shown, want) {
		g.w.Errorf("show lacks %q:\n%s", want, shown)
	}
}
