package monitor_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

const (
	idA = "aaaaaaaa-0000-4000-8000-000000000000"
	idB = "bbbbbbbb-0000-4000-8000-000000000000"
	idC = "cccccccc-0000-4000-8000-000000000000"
)

var noon = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

// These write the lines of situations that no recording holds, in the recordings' shape.

func transcriptOf(id string) string { return ".claude/projects/-work-api/" + id + ".jsonl" }

func (m *machine) stamp() string { return m.now.Format(time.RFC3339Nano) }

func (m *machine) typed(text string) string {
	return fmt.Sprintf(`{"type":"user","message":{"role":"user","content":%q},"timestamp":%q,"cwd":"/work/api"}`+"\n", text, m.stamp())
}

// reply is billed 100 tokens in and output out.
func (m *machine) reply(id, block, stop string, output int, more ...string) string {
	return fmt.Sprintf(`{"message":{"id":%q,"model":"claude-opus-5-6","content":[%s],"stop_reason":%s,`+
		`"usage":{"input_tokens":100,"output_tokens":%d}},"type":"assistant","timestamp":%q%s}`+"\n",
		id, block, stop, output, m.stamp(), strings.Join(more, ""))
}

func (m *machine) answer(id, text string, more ...string) string {
	return m.reply(id, fmt.Sprintf(`{"type":"text","text":%q}`, text), `"end_turn"`, 10, more...)
}

func (m *machine) call(id, tool, input string) string {
	return m.reply("msg_"+id, fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, input), `"tool_use"`, 10)
}

func (m *machine) bash(id, command string) string {
	return m.call(id, "Bash", fmt.Sprintf(`{"command":%q}`, command))
}

func result(id, content string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"tool_use_id":%q,"type":"tool_result","content":"%s"}]}}`+"\n", id, content)
}

// register writes a process's session file. status may be followed by what it waits for.
func (m *machine) register(p *proctest.Process, id, status string, more ...string) {
	status, waitingFor, _ := strings.Cut(status, ": ")
	m.write(sessionFileOf(p.PID), fmt.Sprintf(
		`{"pid":%d,"procStart":"%d","sessionId":%q,"cwd":%q,"startedAt":%d,"status":%q,"waitingFor":%q,"statusUpdatedAt":%d%s}`,
		p.PID, p.Start, id, p.Cwd, p.StartedAt.UnixMilli(), status, waitingFor, m.now.UnixMilli(), strings.Join(more, "")))
}

func sessionFileOf(pid int) string { return ".claude/sessions/" + strconv.Itoa(pid) + ".json" }

// claude starts a session that has had one turn, of 110 tokens.
func (m *machine) claude(pid int, id string) *proctest.Process {
	p := m.start(pid, 1, "/work/api", "claude")
	m.write(transcriptOf(id), m.typed("Fix login")+m.answer("msg_first"+id, "Fixed."))
	m.register(p, id, "idle")
	return p
}

func TestClaudeProcessesAreRecognised(t *testing.T) {
	for command, isSession := range map[string]bool{
		"claude":                          true,
		"claude --model opus fix the mcp": true,
		"claude -p update":                true,
		"/opt/bin/claude.exe":             true,
		"node --no-warnings /usr/lib/node_modules/@anthropic-ai/claude-code/cli.js": true,
		"/home/u/.local/share/claude/versions/2.1.358":                              true,
		"/opt/tool/versions/2.1.358":                                                false,
		"claude mcp serve":                                                          false,
		"claude --version":                                                          false,
		"claude daemon run":                                                         false,
		"claude --bg hello":                                                         false,
		"claude --type=renderer":                                                    false,
		"claude-monitor":                                                            false,
		"vim claude":                                                                false,
		"node server.js claude":                                                     false,
		"node -e claude":                                                            false,
	} {
		m := newMachine(t, noon)
		p := m.start(10, 1, "/work/api", strings.Fields(command)...)
		p.Exe = p.Args[0]
		equal(t, command+" is a session", len(m.list().Sessions) == 1, isSession)
		p.Foreign = true
		equal(t, "sessions of another user's "+command, len(m.list().Sessions), 0)
	}
}

func TestClaudeWithNoFileYetHasARowThatKeepsResolving(t *testing.T) {
	m := newMachine(t, noon)
	p := m.start(10, 1, "/work/api", "claude")
	s := m.session("claude:pid-10")
	equal(t, "row", []string{s.ID, standing(s), string(s.Link), s.Project}, []string{"claude:pid-10", "unknown", "none", "api"})
	equal(t, "usage", s.Usage, nil)

	m.terminal.Show(p, "", "──────────────\n Trust this folder?\n /work/api\n ❯ No, exit\n   Yes, I trust this folder\n")
	s = m.session("claude:pid-10")
	equal(t, "at the dialog", []string{standing(s), promptOf(s)}, []string{"waiting/dialog", "Trust this folder?"})

	m.register(p, idA, "idle")
	equal(t, "id", m.session("claude:pid-10").ID, "claude:"+idA)
}

func TestARenamedClaudeIsFoundByItsSessionFile(t *testing.T) {
	m := newMachine(t, noon)
	p := m.claude(10, idA)
	p.Name, p.Args = "work-agent", []string{"work-agent"}
	equal(t, "sessions", standings(m.list()), map[string]string{"claude:" + idA: "idle/done"})
}

func TestAWrapperScriptIsNoSecondSession(t *testing.T) {
	m := newMachine(t, noon)
	m.start(9, 1, "/work/api", "node", "/usr/local/bin/claude")
	m.claude(10, idA).PPID = 9
	equal(t, "sessions", standings(m.list()), map[string]string{"claude:" + idA: "idle/done"})
}

func TestOlderClaudeIsLinkedByArgumentsOrAUniqueMatch(t *testing.T) {
	m := newMachine(t, noon)
	m.write(transcriptOf(idC), m.typed("Long ago"))
	m.date(transcriptOf(idC), noon.Add(-time.Hour))
	first := m.start(10, 1, "/work/api", "claude")
	m.write(transcriptOf(idA), m.typed("Fix login")+m.bash("t1", "make"))
	s := m.session("10")
	equal(t, "one process, one transcript", []string{s.ID, string(s.Link), standing(s)}, []string{"claude:" + idA, "inferred", "working/tool"})

	m.terminal.Show(first, "", "I will ask: Do you want to proceed? ❯ 1. Yes\n──────────────\n❯ \n──────────────\n")
	equal(t, "with the words in a reply", standing(m.session("10")), "working/tool")
	m.terminal.Show(first, "", "──────────────\n Bash command\n make\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n")
	equal(t, "with a dialog on screen", promptOf(m.session("10")), "Bash: make")

	second := m.start(11, 1, "/work/api", "claude")
	m.write(transcriptOf(idB), m.typed("Add tests"))
	b := m.list()
	equal(t, "two of each", standings(b), map[string]string{
		"claude:pid-10": "unknown", "claude:pid-11": "unknown", "claude:" + idC: "ended",
	})
	equal(t, "link", find(t, b, "10").Link, board.Ambiguous)

	second.Args = []string{"claude", "--resume", idB}
	b = m.list()
	equal(t, "one named by its arguments", []string{find(t, b, "10").ID, find(t, b, "11").ID}, []string{"claude:" + idA, "claude:" + idB})
	second.Args = append(second.Args, "--fork-session")
	equal(t, "a fork's argument names its origin", m.session("11").Link, board.Ambiguous)
}

func TestOlderClaudeIsFollowedThroughClear(t *testing.T) {
	for _, hasFile := range []bool{true, false} {
		m := newMachine(t, noon)
		m.register(m.claude(10, idA), idA, "idle", `,"version":"2.1.150"`)
		if !hasFile {
			m.remove(sessionFileOf(10))
		}
		m.pass(time.Minute)
		m.write(transcriptOf(idB), m.typed("<command-name>/clear</command-name>"))
		s := m.session("10")
		equal(t, "the process's session", []string{s.ID, string(s.Link)}, []string{"claude:" + idB, "inferred"})
		equal(t, "its tokens", s.Usage.Total(), 0)
		equal(t, "the old one", m.session(idA).State, board.Ended)
	}
}

func TestClearEndsTheOldSessionAsReplaced(t *testing.T) {
	equal(t, "the old session", standing(recordedClaude(t, "cleared").session("507be71c")), "ended/replaced")
}

func TestSeveralClaudeHomesAtOnce(t *testing.T) {
	m := newMachine(t, noon)
	m.claude(10, idA).Env["CLAUDE_CONFIG_DIR"] = m.path("work")
	check(t, os.Rename(m.path(".claude"), m.path("work")))
	m.claude(11, idB)
	equal(t, "both alive", standings(m.list()), map[string]string{"claude:" + idA: "idle/done", "claude:" + idB: "idle/done"})

	delete(m.system.Processes, 10)
	equal(t, "a remembered home", standing(m.session(idA)), "ended/crashed")
	m.remove("cache")
	equal(t, "sessions with nothing to name that home", len(m.list().Sessions), 1)
	m.homes = map[string][]string{"claude": {m.path("work")}}
	equal(t, "a configured home", standing(m.session(idA)), "ended/crashed")
}

func TestTwoProcessesOnOneSession(t *testing.T) {
	m := newMachine(t, noon)
	m.claude(20, idA).Start = 5
	m.register(m.system.Processes[20], idA, "idle")
	m.claude(10, idA)
	equal(t, "ids", []string{m.session("20").ID, m.session("10").ID}, []string{"claude:" + idA, "claude:" + idA + "@10"})
}

func TestANestedSessionHasAParentAndItsOwnProcesses(t *testing.T) {
	m := newMachine(t, noon)
	m.claude(10, idA)
	m.start(11, 10, "/", "bash").Ports = []int{8080}
	m.claude(12, idB).PPID = 11
	m.start(13, 12, "/", "vite").Ports = []int{5173}
	outer, inner := m.session("10"), m.session("12")
	equal(t, "parents", []string{outer.Parent, inner.Parent}, []string{"", outer.ID})
	equal(t, "ports", [][]int{outer.Ports, inner.Ports}, [][]int{{8080}, {5173}})
	equal(t, "memory", []int64{*outer.RSSBytes, *inner.RSSBytes}, []int64{2000, 2000})
}

func TestAnAttachedBackgroundSessionHasThatTerminal(t *testing.T) {
	m := recordedClaude(t, "daemon-session")
	m.terminal.Show(m.start(300, 1, "/", "claude", "attach", "53ee02c8"), "", "")
	b := m.list()
	equal(t, "sessions, pid", []int{len(b.Sessions), b.Sessions[0].PID}, []int{1, 300})
	equal(t, "pane", b.Sessions[0].Terminal.Pane, "%300")
}

func TestASessionInAnotherContainerIsNeitherAliveNorEnded(t *testing.T) {
	m := newMachine(t, noon)
	m.system.Space = proc.Domain{Machine: "m", Namespace: "pid:[1]"}
	p := m.claude(10, idA)
	p.Name, p.Args = "postgres", []string{"postgres"}
	m.register(p, idA, "busy", `,"pidDomain":"linux:m:pid:[2]"`)
	b := m.list()
	equal(t, "sessions", len(b.Sessions), 0)
	mentions(t, b.Notes, "another machine or container")
}

func TestEachReplyCountsOnceWithItsFinalFigures(t *testing.T) {
	m := newMachine(t, noon)
	m.claude(10, idA)
	for _, output := range []int{9, 9, 159} {
		m.append(transcriptOf(idA), m.reply("msg_growing", "", "null", output))
		equal(t, "output", m.session(idA).Usage.Output, int64(10+output))
	}
	for i := range 100 {
		m.append(transcriptOf(idA), m.answer(fmt.Sprint("msg_", i), "More."))
	}
	m.append(transcriptOf(idA), m.reply("msg_growing", "", "null", 159))
	s := m.session(idA)
	equal(t, "after a repeat from far back", counts(s.Usage), board.Usage{Input: 10200, Output: 1169})
	equal(t, "state", standing(s), "idle/done")
}

func TestAForkWithoutMarksIsToldFromAClearByItsOrigin(t *testing.T) {
	m := newMachine(t, noon)
	m.claude(10, idA)
	fromA := `,"session_id":"` + idA + `"`
	m.write(transcriptOf(idB), m.typed("Fix login")+m.answer("msg_first"+idA, "Fixed.", fromA)+m.answer("msg_own", "Forked."))
	m.write(transcriptOf(idC), m.typed("Something new")+m.answer("msg_new", "Cleared.", fromA))
	equal(t, "totals", []int64{m.session(idB).Usage.Total(), m.session(idC).Usage.Total()}, []int64{110, 110})
}

func TestThePromptIsTheCallThatAsks(t *testing.T) {
	m := newMachine(t, noon)
	p := m.claude(10, idA)
	m.append(transcriptOf(idA), m.typed("Go")+m.bash("t1", "make serve")+`{"type":"call-started","toolUseId":"t1"}`+"\n")
	m.register(p, idA, "waiting: permission prompt")
	s := m.session(idA)
	equal(t, "before the call is on disk", []string{standing(s), promptOf(s)}, []string{"waiting/permission", ""})

	for id, command := range map[string]string{"a1": "rm a", "a2": "rm ab"} {
		m.write(".claude/projects/-work-api/"+idA+"/subagents/agent-"+id+".jsonl", m.typed("Task")+m.bash("t"+id, command))
	}
	seen := map[string]bool{}
	for _, command := range []string{"rm a", "rm ab"} {
		m.terminal.Show(p, "", "● rm ab\n──────────────\n Bash command\n╌╌╌╌╌╌╌╌╌╌╌╌\n "+command+"\n╌╌╌╌╌╌╌╌╌╌╌╌\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n")
		s = m.session(idA)
		equal(t, "prompt", promptOf(s), "Bash: "+command)
		seen[s.Prompt.ID] = true
	}
	equal(t, "distinct prompt ids", len(seen), 2)
}

func TestARepeatedCommandIsANewPrompt(t *testing.T) {
	m := newMachine(t, noon)
	p := m.claude(10, idA)
	m.register(p, idA, "waiting: permission prompt")
	m.append(transcriptOf(idA), m.typed("Go")+m.bash("t1", "make"))
	first := m.session(idA).Prompt.ID
	equal(t, "the id at a second look", m.session(idA).Prompt.ID, first)
	m.append(transcriptOf(idA), result("t1", "ok")+m.bash("t2", "make"))
	if m.session(idA).Prompt.ID == first {
		t.Error("the second prompt has the first one's id")
	}
}

func TestAMenuIsNoWaitButADialogAboutACallIs(t *testing.T) {
	m := newMachine(t, noon)
	p := m.claude(10, idA)
	m.register(p, idA, "waiting: dialog open")
	equal(t, "after a turn", standing(m.session(idA)), "idle/done")
	m.append(transcriptOf(idA), m.typed("Go"))
	equal(t, "after an Esc that left no trace", standing(m.session(idA)), "idle")
	m.append(transcriptOf(idA), m.bash("t1", "make"))
	s := m.session(idA)
	equal(t, "with a call that has not begun", []string{standing(s), promptOf(s)}, []string{"waiting/dialog", "Bash: make"})
	m.append(transcriptOf(idA), `{"type":"call-started","toolUseId":"t1"}`+"\n")
	equal(t, "with one that runs", standing(m.session(idA)), "working/tool")
}

func TestWhatAnEarlierRunLeftIsNoWait(t *testing.T) {
	m := newMachine(t, noon)
	m.write(transcriptOf(idA), m.typed("Go")+m.answer("e", "API Error: 500", `,"isApiErrorMessage":true`))
	m.pass(time.Hour)
	m.register(m.start(10, 1, "/work/api", "claude", "--continue"), idA, "idle")
	s := m.session(idA)
	equal(t, "state", standing(s), "idle")
	equal(t, "unseen", s.Unseen, false)
}

func TestACompactionShowsAsSuch(t *testing.T) {
	m := newMachine(t, noon)
	p := m.claude(10, idA)
	m.pass(time.Minute)
	m.register(p, idA, "busy")
	m.write(".claude/projects/-work-api/"+idA+"/subagents/model-calls/calls.jsonl.record",
		fmt.Sprintf(`{"attachment":{"source":"compact","sent":{"model":"claude-opus-5-6"}},"timestamp":%q}`+"\n", m.stamp()))
	equal(t, "state", standing(m.session(idA)), "working/compacting")
}

func TestSubagentsNestAndTheirTokensAddUp(t *testing.T) {
	m := newMachine(t, noon)
	m.register(m.claude(10, idA), idA, "busy")
	folder := ".claude/projects/-work-api/" + idA + "/subagents/"
	m.write(folder+"agent-z.jsonl", m.answer("msg_first"+idA, "A copy of the parent's.")+m.typed("Plan")+m.call("spawn", "Agent", "{}"))
	m.pass(time.Second)
	m.write(folder+"agent-a.jsonl", m.typed("Search")+m.answer("msg_a", "Found."))
	m.write(folder+"agent-a.meta.json", `{"agentType":"Explore","toolUseId":"spawn","finished":true}`)
	s := m.session(idA)
	outer := s.Subagents[0]
	equal(t, "tree", []string{outer.ID, string(outer.State), outer.Subagents[0].Name, outer.Subagents[0].Task},
		[]string{"z", "working", "Explore", "Search"})
	equal(t, "totals", []int64{s.Usage.Total(), outer.Usage.Total(), outer.Subagents[0].Usage.Total()}, []int64{330, 220, 110})
}

func TestClaudeToDoProgress(t *testing.T) {
	m := newMachine(t, noon)
	m.claude(10, idA)
	equal(t, "with no list", m.session(idA).Todo, nil)
	m.append(transcriptOf(idA), m.call("t1", "TodoWrite", `{"todos":[{"status":"completed"},{"status":"in_progress"},{"status":"pending"}]}`))
	equal(t, "from TodoWrite", m.session(idA).Todo, &board.Todo{Done: 1, Total: 3})
	m.write(".claude/tasks/"+idA+"/1.json", `{"status":"completed"}`)
	m.write(".claude/tasks/"+idA+"/2.json", `{"status":"pending"}`)
	m.write(".claude/tasks/"+idA+"/.lock", "")
	equal(t, "from task files", m.session(idA).Todo, &board.Todo{Done: 1, Total: 2})
}

func TestClaudeContextIsOfTheAutoCompactWindow(t *testing.T) {
	for _, c := range []struct {
		model, requested, settings, flag string
		used                             int64
		want                             board.Context
	}{
		{model: "claude-opus-5-6", used: 150_000, want: board.Context{Window: 1_000_000, Usable: 400_000, Percent: 38}},
		{model: "claude-opus-5-6", used: 150_000, flag: "--autocompact=300k", want: board.Context{Window: 1_000_000, Usable: 300_000, Percent: 50}},
		{
			model: "claude-opus-5-6", used: 150_000, settings: `{"modelSettings":{"claude-opus-5-6":{"autoCompactWindow":200000}}}`,
			want: board.Context{Window: 1_000_000, Usable: 200_000, Percent: 75},
		},
		{model: "claude-opus-4-6", used: 100_000, want: board.Context{Window: 200_000, Percent: 50}},
		{model: "claude-opus-4-6", requested: "[1m]", used: 100_000, want: board.Context{Window: 1_000_000, Usable: 400_000, Percent: 25}},
		{model: "claude-opus-4-6", used: 300_000, want: board.Context{Window: 1_000_000, Usable: 400_000, Percent: 75}},
		{model: "some-other-model", used: 100_000},
	} {
		m := newMachine(t, noon)
		p := m.claude(10, idA)
		p.Args = append(p.Args, c.flag)
		m.write(".claude/settings.json", c.settings)
		m.append(transcriptOf(idA), fmt.Sprintf(
			`{"type":"assistant","requestedModel":%q,"message":{"id":"m","model":%q,"usage":{"input_tokens":%d}}}`+"\n",
			c.model+c.requested, c.model, c.used))
		c.want.Used = c.used
		equal(t, fmt.Sprintf("context of %+v", c), *m.session(idA).Context, c.want)
	}
}

func TestATranscriptIsFoundWhateverItsFolderIsCalled(t *testing.T) {
	for cwd, folder := range map[string]string{
		"/a/my p_1.2/é":                "-a-my-p-1-2--",
		"/" + strings.Repeat("x", 300): "-" + strings.Repeat("x", 199) + "-1b2c3d",
	} {
		m := newMachine(t, noon)
		m.register(m.start(10, 1, cwd, "claude"), idA, "idle")
		m.write(".claude/projects/"+folder+"/"+idA+".jsonl", m.typed("Hello"))
		equal(t, "title", m.session(idA).Title, "Hello")
	}
}

func TestASubagentThatCameWithABranchIsNotBilledAgain(t *testing.T) {
	m := newMachine(t, noon)
	m.claude(10, idA)
	own := m.session(idA).Usage.Total()
	m.write(".claude/projects/-work-api/"+idA+"/subagents/agent-a1.jsonl",
		m.typed("Task")+m.answer("msg_old", "Before.", `,"sessionId":"`+idB+`"`)+m.answer("msg_new", "After.", `,"sessionId":"`+idA+`"`))
	equal(t, "the subagent's tokens", m.session(idA).Usage.Total()-own, 110)
}

func TestCompactionEndsAFailure(t *testing.T) {
	m := newMachine(t, noon)
	m.claude(10, idA)
	m.append(transcriptOf(idA), m.typed("Go")+m.answer("e", "Prompt is too long", `,"isApiErrorMessage":true`))
	equal(t, "before", standing(m.session(idA)), "waiting/error")
	m.append(transcriptOf(idA), `{"type":"system","subtype":"compact_boundary"}`+"\n")
	equal(t, "after", standing(m.session(idA)), "idle/done")
}

func TestTheFirstOpenCallIsTheLastAction(t *testing.T) {
	m := newMachine(t, noon)
	m.register(m.claude(10, idA), idA, "busy")
	m.append(transcriptOf(idA), m.typed("Go")+m.bash("t1", "sleep 6")+m.bash("t2", "touch c"))
	equal(t, "last action", m.session(idA).LastAction, "Bash: sleep 6")
}

func TestAClosingQuestionCanBeAWait(t *testing.T) {
	m := newMachine(t, noon)
	m.claude(10, idA)
	m.append(transcriptOf(idA), m.typed("Go")+m.answer("q", "It is done.\nShall I push?"))
	equal(t, "by default", standing(m.session(idA)), "idle/asked")
	mon := m.open()
	defer mon.Close()
	mon.QuestionsWait = true
	target, err := mon.Target(t.Context(), "claude:"+idA)
	check(t, err)
	equal(t, "on request", []string{standing(&target.Session), promptOf(&target.Session)}, []string{"waiting/question", "Shall I push?"})
	equal(t, "it takes a message, not an answer", []bool{target.TurnOver, target.Prompt.Answerable}, []bool{true, false})
}
