package qwen_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/board"
)

const (
	id       = "beb4f1e2-96da-48ac-b748-1e0de258a546"
	chat     = ".qwen/projects/-home-user-proj/chats/" + id + ".jsonl"
	registry = ".qwen/sessions/126.json"
	command  = "Shell: date > made.txt; sleep 8"
)

// sum adds up the requests with these serial numbers. Those for follow-up suggestions are in no transcript.
func sum(r *agenttest.Recording, serials ...int64) board.Usage {
	var requests []agenttest.Request
	for _, request := range r.Truth.Served {
		for _, serial := range serials {
			if request.Prompt == 1000*serial {
				requests = append(requests, request)
			}
		}
	}
	return agenttest.Sum(requests...)
}

func TestRecordings(t *testing.T) {
	for name, tc := range map[string]struct {
		want     agenttest.Want
		requests []int64
	}{
		"turn-finished":   {agenttest.Want{Standing: "idle/done", Link: board.Exact}, []int64{1, 2}},
		"permission":      {agenttest.Want{Standing: "waiting/permission", Prompt: command, Link: board.Exact}, []int64{1, 2, 3, 5, 6}},
		"tool-running":    {agenttest.Want{Standing: "working/tool", Link: board.Exact}, []int64{1, 2, 3, 5, 6}},
		"permission-0.15": {agenttest.Want{Standing: "waiting/permission", Prompt: command, Link: board.Inferred}, []int64{1, 2, 3, 4, 5}},
	} {
		t.Run(name, func(t *testing.T) {
			r := agenttest.Load(t, "testdata/"+name)
			agenttest.Equal(t, "tokens", agenttest.Counts(r.Verify(tc.want).Usage), sum(r, tc.requests...))
		})
	}
}

func TestEndedSessions(t *testing.T) {
	r := agenttest.Load(t, "testdata/killed")
	r.Verify(agenttest.Want{Standing: "ended/crashed", Link: board.Unlinked})
	r.Truth.Served = r.Truth.Served[:20]
	s := r.Session(id)
	agenttest.Equal(t, "tokens", agenttest.Counts(s.Usage), sum(r, 1, 2, 3, 5, 6, 7, 9, 12, 13, 15, 16, 17, 19, 20))
	sub := s.Subagents[0]
	agenttest.Equal(t, "subagent", []string{sub.Name, sub.Task, string(sub.Outcome)}, []string{"general-purpose", "scripted subagent", "completed"})
	agenttest.Equal(t, "its tokens", agenttest.Counts(sub.Usage), sum(r, 17, 19))
}

func TestTokensOfAForkAndOfAnotherProvider(t *testing.T) {
	r := agenttest.Load(t, "testdata/turn-finished")
	const own = `{"type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":{"event.name":"qwen-code.api_response",` +
		`"input_token_count":100,"cached_content_token_count":40,"output_token_count":10,"thoughts_token_count":5,"total_token_count":115}}}`
	r.Write(chat, strings.ReplaceAll(r.Read(chat), "}\n", `,"forkedFrom":{"sessionId":"x"}}`+"\n")+own+"\n")
	agenttest.Equal(t, "tokens", agenttest.Counts(r.Session(id).Usage), board.Usage{Input: 60, CacheRead: 40, Output: 15})
}

func TestARegistryFileThatCannotBeBelieved(t *testing.T) {
	for name, tc := range map[string]struct{ from, to, problem string }{
		"of an earlier process": {`"startedAt":1798`, `"startedAt":1698`, ""},
		"of a later version":    {`"schemaVersion":1`, `"schemaVersion":2`, "126.json has format 2, from Qwen Code 0.24.4"},
		"damaged":               {`"removed"`, `hush-hush`, "126.json is damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			r := agenttest.Load(t, "testdata/permission")
			r.Write(registry, strings.Replace(r.Read(registry), tc.from, tc.to, 1))
			r.Pass(time.Second)
			b := r.List()
			s := agenttest.Find(t, b, id)
			agenttest.Equal(t, "link and prompt", []string{string(s.Link), agenttest.Prompt(s)}, []string{"inferred", command})
			if tc.problem != "" {
				agenttest.Mentions(t, b.Problems, tc.problem)
			}
			if told := fmt.Sprint(b.Problems, b.Notes); strings.Contains(told, "hush") {
				t.Errorf("the token is in %s", told)
			}
		})
	}
}

func TestWhatIsASession(t *testing.T) {
	const folder = "/lib/node_modules/@qwen-code/qwen-code/"
	m := agenttest.New(t, time.Now())
	m.Start(10, 1, "/a", "node", "--expose-gc", folder+"cli.js", "--openai-base-url", "https://user:key@gateway.example/v1")
	m.Start(11, 1, "/b", "node", "/bin/qwen", "serve")
	m.Start(12, 1, "/c", "node", "/bin/qwen", "mcp", "list")
	m.Start(13, 1, "/d", "node", folder+"execution-worker.js")
	m.Start(14, 1, "/e", "llama-server", "-m", "qwen")
	b := m.List()
	agenttest.Equal(t, "sessions", agenttest.Standings(b), map[string]string{"qwen:pid-10": "unknown"})
	agenttest.Equal(t, "gateway", b.Sessions[0].Setup.Gateway, board.Known("gateway.example"))
}
