package monitor_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

// threadID is a version 7 UUID of n seconds before noon.
func threadID(n int) string {
	ms := fmt.Sprintf("%012x", noon.Add(-time.Duration(n)*time.Second).UnixMilli())
	return fmt.Sprintf("%s-%s-7000-8000-%012d", ms[:8], ms[8:], n)
}

func rolloutOf(id string) string {
	return ".codex/sessions/2026/12/25/rollout-2026-12-25T11-00-00-" + id + ".jsonl"
}

func (m *machine) record(kind, payload string, args ...any) string {
	return fmt.Sprintf(`{"timestamp":%q,"type":%q,"payload":%s}`+"\n", m.stamp(), kind, fmt.Sprintf(payload, args...))
}

func (m *machine) turnStarts() string { return m.record("event_msg", `{"type":"task_started"}`) }
func (m *machine) turnEnds() string   { return m.record("event_msg", `{"type":"task_complete"}`) }

func (m *machine) script(id, code string) string {
	return m.record("response_item", `{"type":"custom_tool_call","call_id":%q,"name":"exec","input":%q}`, id, code)
}

func (m *machine) escalateMake() string {
	return m.script("c1", `await tools.exec_command({cmd: "make", sandbox_permissions: "require_escalated"})`)
}

func (m *machine) runningTotal(input, last int) string {
	return m.record("event_msg",
		`{"type":"token_count","info":{"total_token_usage":{"input_tokens":%d},"last_token_usage":{"input_tokens":%d}}}`, input, last)
}

// thread gives an owner a thread that has had one turn.
func (m *machine) thread(owner *proctest.Process, id, name string) {
	lock := ".codex/thread-writer-locks/" + id + ".lock"
	m.write(lock, "")
	m.date(lock, m.now.Add(-time.Minute))
	owner.Files = append(owner.Files, m.path(lock))
	m.write(rolloutOf(id), m.record("session_meta", `{"id":%q,"cwd":"/work/api"}`, id)+m.turnStarts()+
		m.record("turn_context", `{"model":"gpt-6.2-sol","approval_policy":"on-request"}`)+m.turnEnds())
	index, _ := os.ReadFile(m.path(".codex/session_index.jsonl"))
	m.write(".codex/session_index.jsonl", fmt.Sprintf(`%s{"id":%q,"thread_name":%q}`+"\n", index, id, name))
}

func (m *machine) codexDaemon() *proctest.Process {
	return m.start(daemonPID, 1, "/", "codex", "app-server", "--listen", "unix://", "--managed-daemon")
}

func TestCodexProcessesAreRecognised(t *testing.T) {
	for command, isSession := range map[string]bool{
		"codex":                                 true,
		"codex -m login fix it":                 true,
		"codex exec hello":                      true,
		"codex-x86_64-unknown-linux-musl":       true,
		"codex login":                           false,
		"codex -c a=b app-server":               false,
		"codex app-server daemon pid-update":    false,
		"codex-linux-sandbox --command-cwd /":   false,
		"codex-code-mode-host --listen grpc://": false,
		"codex-backup --daily":                  false,
	} {
		m := newMachine(t, noon)
		m.start(10, 1, "/work/api", strings.Fields(command)...).Name = "codex"
		equal(t, command+" is a session", len(m.list().Sessions) == 1, isSession)
	}

	m := newMachine(t, noon)
	m.start(10, 1, "/work/api", "node", "/usr/lib/node_modules/.bin/codex")
	m.start(11, 10, "/work/api", "/vendor/bin/codex")
	equal(t, "a launcher and its worker", standings(m.list()), map[string]string{"codex:pid-11": "unknown"})
}

func TestTheDaemonBelongsToNoSessionButItsCommandsDo(t *testing.T) {
	m := newMachine(t, noon)
	client, daemon := m.start(10, 1, "/work/api", "codex"), m.codexDaemon()
	daemon.PPID, client.Ports = 10, []int{clientPort}
	m.thread(daemon, threadID(9), "Mine")
	m.thread(daemon, threadID(8), "Detached")
	m.terminal.Show(client, "Mine | api", "")
	m.start(200, daemonPID, "/", "codex-code-mode-host")
	server := m.start(201, daemonPID, "/", "vite")
	server.Env["CODEX_THREAD_ID"], server.Ports = threadID(9), []int{5173}

	s := m.session("10")
	equal(t, "state", standing(s), "idle/background")
	equal(t, "processes, ports", [][]int{{len(s.Processes), s.Processes[0].PID}, s.Ports}, [][]int{{1, 201}, {5173}})
	detached := m.session(threadID(8))
	equal(t, "the detached one", []bool{detached.PID == 0, detached.Terminal == nil, detached.RSSBytes == nil}, []bool{true, true, true})
}

func TestTitlesThatFitTwoThreadsLinkNeither(t *testing.T) {
	m := newMachine(t, noon)
	daemon := m.codexDaemon()
	for i := range 2 {
		m.thread(daemon, threadID(9-i), "Same")
		m.terminal.Show(m.start(10+i, 1, "/work/api", "codex"), "Same | api", "")
	}
	b := m.list()
	equal(t, "sessions", standings(b), map[string]string{"codex:pid-10": "idle", "codex:pid-11": "idle"})
	equal(t, "link", b.Sessions[0].Link, board.Ambiguous)

	m.append(rolloutOf(threadID(9)), m.turnStarts()+m.escalateMake())
	m.terminal.Show(m.system.Processes[11], "[ ! ] Action Required | Same | api", "")
	equal(t, "once their states differ", []string{m.session("11").ID, m.session("10").ID}, []string{"codex:" + threadID(9), "codex:" + threadID(8)})
}

func TestALongNameIsMatchedByItsStart(t *testing.T) {
	m := newMachine(t, noon)
	m.thread(m.codexDaemon(), threadID(9), "Split a | b into two modules")
	m.terminal.Show(m.start(10, 1, "/work/api", "codex"), "Split a | b int... | api", "")
	equal(t, "id", m.session("10").ID, "codex:"+threadID(9))
}

func TestWithNoPaneAnUnstartedEscalationIsAWait(t *testing.T) {
	m := newMachine(t, noon)
	m.thread(m.start(10, 1, "/work/api", "codex", "--no-daemon"), threadID(9), "Name")
	m.append(rolloutOf(threadID(9)), m.turnStarts()+m.escalateMake())
	equal(t, "at once", standing(m.session("10")), "working/tool")
	m.pass(5 * time.Second)
	equal(t, "later", promptOf(m.session("10")), "Shell: make")

	command := m.start(11, 10, "/", "make")
	command.Env["CODEX_THREAD_ID"], command.StartedAt = threadID(9), m.now
	equal(t, "once it runs", standing(m.session("10")), "working/tool")
}

func TestATurnThatACrashLeftOpenIsNotWorkAfterAResume(t *testing.T) {
	m := newMachine(t, noon)
	client := m.start(10, 1, "/work/api", "codex", "--no-daemon")
	m.thread(client, threadID(9), "Name")
	m.append(rolloutOf(threadID(9)), m.turnStarts()+m.escalateMake())
	m.pass(time.Hour)
	m.write(".codex/thread-writer-locks/"+threadID(9)+".lock", "")
	m.terminal.Show(client, "Name | api", "")
	equal(t, "state", standing(m.session("10")), "idle")
}

func TestNewEndsTheOldThreadAsReplaced(t *testing.T) {
	m := newMachine(t, noon)
	client := m.start(10, 1, "/work/api", "codex", "--no-daemon")
	m.thread(client, threadID(9), "Old")
	m.thread(client, threadID(8), "New")
	m.terminal.Show(client, "New | api", "")
	want := map[string]string{"codex:" + threadID(9): "ended/replaced", "codex:" + threadID(8): "idle/done"}
	equal(t, "while both are loaded", standings(m.list()), want)
	client.Files = client.Files[1:]
	equal(t, "after the old one is unloaded", standings(m.list()), want)
}

func TestScriptsAreReadAsTheirCommand(t *testing.T) {
	for code, want := range map[string]string{
		`text(await tools.exec_command({"cmd": "echo \"hi\" \u00e9", "login": false}));`: `Shell: echo "hi" é`,
		"const r = await tools.exec_command({workdir: '/cmd', cmd: 'it\\'s'})":           "Shell: it's",
		"await tools.exec_command({cmd: `ls tools.txt`})":                                "Shell: ls tools.txt",
		"await tools.exec_command({cmd: `rm ${x}`})":                                     "Script: await tools.exec_command({cmd: `rm ${x}`})",
		`await tools.exec_command({cmd: "ls" + more})`:                                   `Script: await tools.exec_command({cmd: "ls" + more})`,
		`await tools.exec_command({cmd: "ls"}); tools.exec_command({cmd: "rm"})`:         `Script: await tools.exec_command({cmd: "ls"}); tools.exec_command({cmd: "rm"})`,
	} {
		m := newMachine(t, noon)
		m.thread(m.start(10, 1, "/work/api", "codex", "--no-daemon"), threadID(9), "Name")
		m.append(rolloutOf(threadID(9)), m.turnStarts()+m.script("c1", code)+m.script("c2", `await tools.write_stdin({session_id: 1})`))
		equal(t, code, m.session("10").LastAction, want)
	}
}

func TestCodexToDoAndContext(t *testing.T) {
	m := newMachine(t, noon)
	m.thread(m.start(10, 1, "/work/api", "codex", "--no-daemon"), threadID(9), "Name")
	m.append(rolloutOf(threadID(9)),
		m.script("c1", `await tools.update_plan({plan: [{step: "git status", status: "completed"}, {step: "b", status: "pending"}]})`)+
			m.record("event_msg", `{"type":"token_count","info":{"last_token_usage":{"total_tokens":130000},"model_context_window":258400}}`))
	s := m.session("10")
	equal(t, "to-do", s.Todo, &board.Todo{Done: 1, Total: 2})
	equal(t, "context", s.Context, &board.Context{Used: 130_000, Window: 258_400, Percent: 48})
}

func TestOlderRollouts(t *testing.T) {
	m := newMachine(t, noon)
	parent := m.record("session_meta", `{"id":%q}`, idA) + m.record("event_msg", `{"type":"user_message","message":"Hello"}`) +
		m.runningTotal(60, 60) + m.runningTotal(100, 40) + m.runningTotal(100, 40) +
		m.record("event_msg", `{"type":"agent_message","message":"Hi."}`)
	m.write(rolloutOf(idA), parent+m.record("event_msg", `{"type":"thread_name_updated","thread_name":"Greeting"}`))
	m.write(rolloutOf(idB), m.record("session_meta", `{"id":%q,"forked_from_id":%q}`, idB, idA)+parent)
	m.pass(time.Minute)
	m.append(rolloutOf(idB), m.runningTotal(150, 50))
	items := `{"type":"message","role":"user","content":[{"type":"input_text","text":"From May"}]}`
	m.write(".codex/sessions/rollout-2025-05-20-"+idC+".json", "{\n \"session\": {\"id\": \""+idC+"\"},\n \"items\": [\n"+items+"\n]}")
	m.write(rolloutOf(threadID(9)), `{"id":"x","timestamp":"2025-07-01T00:00:00Z"}`+"\n"+`{"record_type":"state"}`+"\n"+items+"\n")

	equal(t, "totals from running counts", []int64{m.session(idA).Usage.Total(), m.session(idB).Usage.Total()}, []int64{100, 50})
	equal(t, "titles", []string{m.session(idA).Title, m.session(idC).Title, m.session(threadID(9)).Title}, []string{"Greeting", "From May", "From May"})
	equal(t, "usage of a format that has no counts", m.session(idC).Usage, nil)

	m.start(10, 1, "/work/api", "codex").Files = []string{m.path(rolloutOf(idA))}
	s := m.session("10")
	equal(t, "a version that holds no lock", []string{s.ID, standing(s)}, []string{"codex:" + idA, "idle/done"})
}

func TestTheDaemonIsLeftAloneUnlessAThreadWaits(t *testing.T) {
	m := newMachine(t, noon)
	daemon, d, id := m.codexDaemon(), m.serveDaemon(), threadID(9)
	m.list()
	equal(t, "calls while it holds no thread", d.called(), nil)

	m.thread(daemon, id, "Name")
	for _, status := range []string{statusIdle, statusActive} {
		d.set(id, status, "")
		m.list()
	}
	once := []string{"initialize ", "initialized ", "thread/read " + id, "mcpServerStatus/list " + id + "codex_tui"}
	equal(t, "calls while it is idle or works", d.called(), slices.Concat(once, once))
}

func TestTheDaemonsRequestIsThePrompt(t *testing.T) {
	requests, err := os.ReadFile("testdata/codex-0.177.3/two-sessions/daemon-requests.jsonl")
	check(t, err)
	for i, want := range []string{"waiting/permission Shell: touch ~/a", "waiting/permission Patch: a.go", "waiting/question Which colour?"} {
		m := newMachine(t, noon)
		id, request := threadID(9), strings.Split(string(requests), "\n")[i]
		m.thread(m.codexDaemon(), id, "Name")
		m.append(rolloutOf(id), m.turnStarts()+m.script("c1", `await tools.apply_patch("*** Begin Patch\n*** Update File: a.go\n")`))
		status := statusWaiting
		if strings.Contains(want, "question") {
			status = strings.Replace(status, "Approval", "UserInput", 1)
		}
		m.serveDaemon().set(id, status, strings.Replace(request, "01a2abc6-481c-7081-979f-a24dd75e308f", id, 1))
		s := m.session(id)
		equal(t, "wait", standing(s)+" "+promptOf(s), want)
	}
}
