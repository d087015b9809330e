package localmodel_test

import (
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
)

func TestOnlyChatsInATerminalAreRows(t *testing.T) {
	for line, want := range map[string]string{
		"ollama run qwen3:8b":                              "ollama:pid-10 idle qwen3:8b",
		"ollama run --keepalive 5m --think high gpt-oss":   "ollama:pid-10 idle gpt-oss",
		"ollama run --think qwen3 hello":                   "ollama:pid-10 idle qwen3",
		"ollama run --format=json -- -odd":                 "ollama:pid-10 idle -odd",
		"llama-cli -v -m /models/tiny.gguf":                "llama.cpp:pid-10 idle tiny.gguf",
		"llama cli -hf=org/tiny:Q4":                        "llama.cpp:pid-10 idle org/tiny:Q4",
		"llama-cli -mu https://u:pw@host/tiny.gguf?key=ab": "llama.cpp:pid-10 idle tiny.gguf",
		"llama-cli --server-base http://localhost:8080":    "llama.cpp:pid-10 idle ",

		"ollama": "", "ollama run": "", "ollama run --help qwen3": "", "ollama serve": "", "ollama pull run": "", "ollama runner --port 1": "",
		"ollama launch claude": "", "llama-server -m a.gguf": "", "llama server": "", "llama": "", "llama-cli --version": "",
	} {
		m := agenttest.New(t, time.Now())
		p := m.Start(10, 1, "/work", strings.Fields(line)...)
		agenttest.Equal(t, line+", with no terminal", len(m.List().Sessions), 0)
		m.Terminal.Show(p, "", "")
		got := ""
		for _, s := range m.List().Sessions {
			got += s.ID + " " + string(s.State) + " " + s.Model
		}
		agenttest.Equal(t, line, got, want)
	}
}

func TestAServerCanBeAnUncertainLeftover(t *testing.T) {
	for _, line := range []string{"ollama serve", "llama-server -m a.gguf"} {
		m := agenttest.New(t, time.Now())
		m.Start(1, 0, "/", "init")
		m.Start(10, 1, "/work", strings.Fields(line)...).Env["CRUSH"] = "1"
		if left := m.List().Leftovers; len(left) != 1 || !strings.Contains(left[0].Doubt, "model server") {
			t.Errorf("%s: %+v", line, left)
		}
	}
}
