package hermes_test

import (
	"errors"
	"path"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

// schema has those of the documented columns that are read; it is no recording.
const schema = `PRAGMA journal_mode=wal;
CREATE TABLE schema_version(version); INSERT INTO schema_version VALUES (30);
CREATE TABLE sessions(id TEXT PRIMARY KEY, source, model, model_config, parent_session_id, started_at REAL, ended_at REAL, title, cwd,
	input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, estimated_cost_usd REAL);
CREATE TABLE messages(id INTEGER PRIMARY KEY, session_id, role, content, tool_call_id, tool_calls, timestamp REAL);
INSERT INTO sessions VALUES
	('s1', 'cli', 'm', NULL, NULL, 99990, NULL, 'Login fix', '/work', 100, 20, 300, 4, 0.5),
	('child', 'cli', 'm', '{"_delegate_from":"s1"}', 's1', 99991, NULL, NULL, '/work', 10, 2, 30, 0, NULL),
	('chat', 'telegram', 'm', NULL, NULL, 99992, NULL, NULL, NULL, 9, 9, 9, 9, 9),
	('before', 'cli', 'm', NULL, NULL, 99950, 99980, NULL, '/work', 1, 1, 1, 1, 1);`

// open keeps a database open, as Hermes does, and returns a way to write to it.
func open(t *testing.T, m *agenttest.Machine, home string) func(sql string) {
	t.Helper()
	name := path.Join(home, "state.db")
	m.Write(name, "")
	conn, err := sqlite3.Open(m.Path(name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	write := func(sql string) {
		t.Helper()
		if err := conn.Exec(sql); err != nil {
			t.Fatal(errors.Join(err, errors.New(sql)))
		}
	}
	write(schema)
	return write
}

func machine(t *testing.T, args ...string) (*agenttest.Machine, *proctest.Process) {
	t.Helper()
	m := agenttest.New(t, time.Unix(100000, 0))
	p := m.Start(10, 1, "/work", append([]string{"python3", "/h/.hermes/hermes-agent/venv/bin/hermes"}, args...)...)
	p.Name, p.Exe, p.Session = "hermes", "/usr/bin/python3", 10
	return m, p
}

func TestATurn(t *testing.T) {
	m, _ := machine(t, "--yolo")
	write := open(t, m, ".hermes")
	for _, step := range [][2]string{
		{`'user', 'Fix "login"', NULL, NULL`, "working/model "},
		{`'assistant', NULL, NULL, '[{"id":"c1","function":{"name":"terminal","arguments":"{\"command\":\"make\"}"}}]'`, "working/tool terminal: make"},
		{`'tool', 'ok', 'c1', NULL`, "working/model terminal: make"},
		{`'assistant', 'Fixed.', NULL, NULL`, "idle/done Fixed."},
	} {
		write("INSERT INTO messages VALUES (NULL, 's1', " + step[0] + ", 99995.5)")
		s := m.Session("hermes:s1")
		agenttest.Equal(t, step[0], agenttest.Standing(s)+" "+s.LastAction, step[1])
	}
	b := m.List()
	s := agenttest.Find(t, b, "hermes:s1")
	agenttest.Equal(t, "rows", agenttest.Standings(b), map[string]string{"hermes:s1": "idle/done", "hermes:before": "ended/exited"})
	agenttest.Equal(t, "facts", []string{s.Title, s.Model, s.LastPrompt, s.Setup.Mode.Value}, []string{"Login fix", "m", `Fix "login"`, "yolo"})
	agenttest.Equal(t, "usage", *s.Usage, board.Usage{Input: 110, CacheWrite: 4, CacheRead: 330, Output: 22, CostUSD: new(0.5), UnpricedTokens: 42})
}

func TestProfiles(t *testing.T) {
	const home = ".hermes/profiles/coder"
	for how, pick := range map[string]func(*agenttest.Machine, *proctest.Process){
		"flag":      func(_ *agenttest.Machine, p *proctest.Process) { p.Args = append(p.Args, "-p", "coder") },
		"variable":  func(m *agenttest.Machine, p *proctest.Process) { p.Env["HERMES_HOME"] = m.Path(home) },
		"sticky":    func(m *agenttest.Machine, _ *proctest.Process) { m.Write(".hermes/active_profile", "coder\n") },
		"open file": func(m *agenttest.Machine, p *proctest.Process) { p.Files = []string{m.Path(home + "/state.db")} },
	} {
		m, p := machine(t)
		open(t, m, home)
		pick(m, p)
		s := m.Session("hermes:s1")
		agenttest.Equal(t, how, []string{string(s.State), s.Setup.Home.Value, s.Resume.Env[0]}, []string{"idle", m.Path(home), "HERMES_HOME=" + m.Path(home)})
	}
}

func TestBadStoresCostOnlyTheDetails(t *testing.T) {
	m, _ := machine(t)
	open(t, m, ".hermes")("ALTER TABLE sessions DROP COLUMN cwd")
	b := m.List()
	agenttest.Equal(t, "another schema", agenttest.Standings(b), map[string]string{"hermes:pid-10": "unknown"})
	agenttest.Mentions(t, b.Problems, "no such column: cwd (it has schema version 30)")

	m, _ = machine(t)
	m.Write(".hermes/state.db", "this is no database, and is long enough to be taken for one")
	b = m.List()
	agenttest.Equal(t, "damaged", agenttest.Standings(b), map[string]string{"hermes:pid-10": "unknown"})
	agenttest.Mentions(t, b.Problems, "state.db")
}

func TestWhatIsNoSession(t *testing.T) {
	m, _ := machine(t, "-p", "coder", "gateway", "run")
	m.Start(11, 1, "/", "hermes", "start").Exe = "/h/.hermes/bin/hermes"
	m.Start(12, 1, "/", "hermes").Exe = "/usr/bin/python3" // retitled, with no terminal
	m.Start(13, 1, "/", "node", "/h/.hermes/hermes-agent/ui-tui/dist/entry.js")
	m.Start(14, 1, "/", "python3", "-m", "hermes_cli.main", "cron", "tick")
	agenttest.Equal(t, "rows", len(m.List().Sessions), 0)
}
