package cursor_test

import (
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

// These files follow published descriptions of the format; they are no recording.
const (
	id         = "c6b62c6f-7ead-4fd6-9922-e952131177ff"
	chats      = ".cursor/chats/b4d7f8da1d0e055cf8346b8474fca02e/"
	transcript = ".cursor/projects/work-my-api/agent-transcripts/" + id + "/" + id + ".jsonl"
	installed  = "/h/.local/share/cursor-agent/versions/2026.11.02-ab/"
)

func start(m *agenttest.Machine, pid int, args ...string) *proctest.Process {
	p := m.Start(pid, 1, "/work/my.api", append([]string{"/h/.local/bin/agent", "--use-system-ca", installed + "index.js"}, args...)...)
	p.Name, p.Exe, p.Session = "MainThread", installed+"node", pid
	return p
}

func TestATurn(t *testing.T) {
	m := agenttest.New(t, time.Now())
	p := start(m, 10, "-f")
	m.Write(chats+id+"/meta.json", `{"cwd":"/work/my.api","title":"Login fix","createdAtMs":1}`)
	m.Write(chats+"child/meta.json", `{"cwd":"/work/my.api","isSubagent":true}`)
	m.Write(transcript, "")
	const prompt = `{"role":"user","message":{"content":[{"type":"text","text":"<user_query>\nFix \"login\"\n</user_query>"}]}}`
	for _, step := range [][3]string{
		{prompt, "", "working "},
		{`{"role":"assistant","message":{"content":[{"type":"tool_use","name":"Shell","input":{"command":"make"}}]}}`, "", "working Shell: make"},
		{"{torn", "→ Run (once) (y)", "waiting/permission Shell: make"},
		{`{"role":"assistant","message":{"content":[{"type":"text","text":"Fixed."}]}}`, "", "working Fixed."},
		{`{"type":"turn_ended","status":"success"}`, "Run (once) (y)", "idle/done Fixed."},
		{`{"role":"user","message":{"content":[{"type":"text","text":"<rules>Be brief</rules>"}]}}`, "", "idle/done Fixed."},
		{prompt + "\n" + `{"type":"turn_ended","status":"error","error":"Out of credit"}`, "", "waiting/error Out of credit"},
	} {
		m.Append(transcript, step[0]+"\n")
		m.Terminal.Show(p, "", step[1])
		s := m.Session("cursor:" + id)
		agenttest.Equal(t, step[0], agenttest.Standing(s)+" "+s.LastAction, step[2])
	}
	s := m.Session("cursor:" + id)
	agenttest.Equal(t, "facts", []string{s.Title, s.LastPrompt, s.Setup.Mode.Value}, []string{"Login fix", `Fix "login"`, "force"})
	m.System.End(10)
	agenttest.Equal(t, "ended", agenttest.Standings(m.List()), map[string]string{"cursor:" + id: "ended/exited"})
}

func TestOnlyItsPathMakesAnAgentCursors(t *testing.T) {
	m := agenttest.New(t, time.Now())
	start(m, 10, "--resume", id)
	start(m, 11, "worker-server")
	start(m, 12, "status")
	m.Start(13, 1, "/", "agent", "run").Exe = "/opt/datadog-agent/bin/agent"
	m.Start(14, 1, "/", "node", "/srv/agent", installed+"index.js").Exe = "/usr/bin/node"
	m.Start(15, 1, "/", "node", "server.js").Exe = installed + "node"
	m.Start(16, 1, "/", "cursor", ".").Exe = "/usr/share/cursor/cursor"
	agenttest.Equal(t, "rows", agenttest.Standings(m.List()), map[string]string{"cursor:" + id: "unknown"})
}
