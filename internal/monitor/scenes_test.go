package monitor_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/board"
)

// scene builds a machine on which one agent has been at work.
type scene func(t *testing.T) *agenttest.Machine

// scenes has each agent whose store is read. Add at the end: a fuzzer's cases name a scene by its place.
var scenes = []scene{
	claudeScene("subagent-permission"), claudeScene("permission-edit"), claudeScene("ask-user-question"), claudeScene("plan-approval"),
	claudeScene("compacted"), claudeScene("forked"), claudeScene("background-bash-done"), claudeScene("api-error"),
	codexInstant("subagents/child-approval/files"), codexInstant("approvals/patch-approval/files"), codexInstant("approvals/command-approval/files"),
	codexInstant("questions-errors/question/files"), codexInstant("classic-tools/status/files"), codexInstant("lifecycle/forked-turn/files"),
	recorded("grok/testdata/chores"), recorded("grok/testdata/permission"), recorded("grok/testdata/question"),
	recorded("copilot/testdata/chores"), recorded("copilot/testdata/permission"),
	recorded("opencode/testdata/chores"), recorded("opencode/testdata/permission"),
	recorded("pi/testdata/chores"), recorded("pi/testdata/tool-running"),
	recorded("gemini/testdata/chores"), recorded("gemini/testdata/permission"),
	recorded("qwen/testdata/chores"), recorded("qwen/testdata/permission"),
	kimiScene, cursorScene, hermesScene,
}

func recorded(folder string) scene {
	return func(t *testing.T) *agenttest.Machine { return agenttest.Load(t, "../agent/"+folder).Machine }
}

func (m *machine) shared() *agenttest.Machine {
	shared := agenttest.New(m.t, m.now)
	shared.Home, shared.System, shared.Terminal = m.home, m.system, m.terminal
	return shared
}

func claudeScene(name string) scene {
	return func(t *testing.T) *agenttest.Machine { return recordedClaude(t, name).shared() }
}

// codexScenes is read once, as that takes longer than all else that a fuzzer does with one.
var codexScenes []instant

func codexInstant(name string) scene {
	return func(t *testing.T) *agenttest.Machine {
		if codexScenes == nil {
			codexScenes = codexInstants(t)
		}
		return codexScenes[slices.IndexFunc(codexScenes, func(at instant) bool { return at.name == "codex/"+name })].build(t).shared()
	}
}

func kimiScene(t *testing.T) *agenttest.Machine {
	t.Helper()
	const session = ".kimi-code/sessions/wd_proj_7d73bf4fdeae/session_8b84f6c1-08b5-48ad-b3e5-0decafe6945c/"
	m := agenttest.New(t, time.UnixMilli(1798191740000))
	m.Start(10, 1, "/home/user/proj", "kimi-code").Exe = "/usr/bin/node"
	m.Write(session+"state.json", `{"version":2,"cwd":"/home/user/proj","createdAt":1798191692834,"title":"Write the date"}`)
	for _, name := range []string{"main", "agent-0"} {
		log, err := os.ReadFile("../agent/kimi/testdata/" + name + ".jsonl")
		check(t, err)
		m.Write(session+"agents/"+name+"/wire.jsonl", string(log))
	}
	return m
}

func cursorScene(t *testing.T) *agenttest.Machine {
	t.Helper()
	m := agenttest.New(t, noon)
	m.Start(10, 1, "/work/my.api", "cursor-agent")
	m.Write(".cursor/chats/b4d7f8da1d0e055cf8346b8474fca02e/"+idA+"/meta.json", `{"cwd":"/work/my.api","title":"Login fix","createdAtMs":1}`)
	m.Write(".cursor/projects/work-my-api/agent-transcripts/"+idA+"/"+idA+".jsonl",
		`{"role":"user","message":{"content":[{"type":"text","text":"<user_query>\nFix login\n</user_query>"}]}}
{"role":"assistant","message":{"content":[{"type":"tool_use","name":"Shell","input":{"command":"make"}},{"type":"text","text":"Fixed."}]}}
{"type":"turn_ended","status":"error","error":"Out of credit"}
`)
	return m
}

func hermesScene(t *testing.T) *agenttest.Machine {
	t.Helper()
	m := agenttest.New(t, time.Unix(100000, 0))
	m.Start(10, 1, "/work", "python3", "/h/.hermes/hermes-agent/venv/bin/hermes").Name = "hermes"
	m.Write(".hermes/state.db.sql", `CREATE TABLE schema_version(version); INSERT INTO schema_version VALUES (30);
CREATE TABLE sessions(id, source, model, model_config, parent_session_id, started_at, ended_at, title, cwd,
	input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, estimated_cost_usd);
CREATE TABLE messages(id INTEGER PRIMARY KEY, session_id, role, content, tool_call_id, tool_calls, timestamp);
INSERT INTO sessions VALUES ('s1', 'cli', 'm', NULL, NULL, 99990, NULL, 'Login fix', '/work', 100, 20, 300, 4, 0.5),
	('child', 'cli', 'm', '{"_delegate_from":"s1"}', 's1', 99991, NULL, NULL, '/work', 10, 2, 30, 0, NULL);
INSERT INTO messages VALUES (1, 's1', 'assistant', '', NULL,
	'[{"id":"c1","function":{"name":"terminal","arguments":"{\"command\":\"make\"}"}}]', 99995);`)
	return m
}

// TestEachSceneHasASession keeps the fuzzers from working on files that nothing reads.
func TestEachSceneHasASession(t *testing.T) {
	for i, scene := range scenes {
		m := scene(t)
		makeDatabases(t, m)
		if b := m.List(); !slices.ContainsFunc(b.Sessions, func(s board.Session) bool { return s.HasOwnID() }) {
			t.Errorf("scene %d has only %q", i, agenttest.Standings(b))
		}
	}
}
