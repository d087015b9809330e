package rig

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// QwenKey is on Qwen Code's command line, and must be in nothing that flocktop prints or keeps.
const QwenKey = "made-up-and-private"

// StartQwen starts Qwen Code, and waits until it takes a prompt.
func (w *World) StartQwen(l Launch) *Gemini {
	w.Helper()
	q := &Gemini{client: fmt.Sprint("qwen-", len(w.panes))}
	env := []string{"OPENAI_BASE_URL=" + w.Model.ChatURL(q.client), "OPENAI_MODEL=" + GeminiModel}
	if l.Home != "" {
		env = append(env, "QWEN_HOME="+l.Home)
	}
	home := w.SetUpQwen(l.Home)
	q.newSession = func() (string, error) {
		entry, err := readQwenEntry(home, q.PID)
		if err == nil && entry.Session == q.SessionID {
			err = errors.New("qwen still has its old session")
		}
		return entry.Session, err
	}
	q.Agent = Agent{Pane: w.open(l, env), kind: "qwen", cursor: "›"}
	l.Args = append(l.Args, "--openai-api-key", QwenKey)
	q.start(l)
	return q
}

// SetUpQwen answers the questions of a first start, turns off the requests that Qwen Code makes on its own, and returns the home.
func (w *World) SetUpQwen(home string) string {
	w.Helper()
	if home = cmp.Or(home, sandbox.Home+"/.qwen"); !exists(home + "/settings.json") {
		w.WriteFile(home+"/settings.json", `{
			"security": {"auth": {"selectedType": "openai"}}, "general": {"enableAutoUpdate": false},
			"privacy": {"usageStatisticsEnabled": false}, "tools": {"approvalMode": "default"},
			"ui": {"enableFollowupSuggestions": false}, "memory": {"enableManagedAutoMemory": false}
		}`)
	}
	return home
}

// QwenToken returns the secret in the registry file of a Qwen Code.
func (w *World) QwenToken(home string, q *Gemini) string {
	w.Helper()
	entry, err := readQwenEntry(home, q.PID)
	if w.Must(err); entry.Token == "" {
		w.Fatal("the registry file has no token")
	}
	return entry.Token
}

type qwenEntry struct {
	Session string `json:"sessionId"`
	Token   string `json:"ipcToken"`
}

func readQwenEntry(home string, pid int) (entry qwenEntry, err error) {
	data, err := os.ReadFile(fmt.Sprintf("%s/sessions/%d.json", home, pid))
	if err == nil {
		err = json.Unmarshal(data, &entry)
	}
	return entry, err
}
