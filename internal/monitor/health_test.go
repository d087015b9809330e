package monitor_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
)

func (m *machine) health(id string) string {
	m.t.Helper()
	var words []string
	for _, c := range m.session(id).Health {
		words = append(words, fmt.Sprint(c.Kind, " ", c.Level, " ", c.Count))
	}
	return strings.Join(words, ", ")
}

func TestSilence(t *testing.T) {
	m := newMachine(t, noon)
	p := m.claude(100, idA)
	m.append(transcriptOf(idA), m.typed("Build it")+m.bash("t1", "make"))
	m.register(p, idA, "busy")
	tool := m.start(101, 100, "/work/api", "make")
	after := func(d time.Duration, toolBurns bool) string {
		for end := m.now.Add(d); m.now.Before(end); m.list() {
			m.pass(30 * time.Second)
			if p.CPU += 10 * time.Second; toolBurns { // the agent's spinner never stops
				tool.CPU += 10 * time.Second
			}
		}
		return m.health(idA)
	}
	equal(t, "while its tool burns CPU", after(3*time.Minute, true), "")
	equal(t, "soon after", after(90*time.Second, false), "")
	equal(t, "two minutes after", after(30*time.Second, false), "silent warning 0")
	equal(t, "since", m.session(idA).Health[0].Since, noon.Add(3*time.Minute))

	m.write(strings.TrimSuffix(transcriptOf(idA), ".jsonl")+"/subagents/agent-a1.jsonl", m.typed("Look")+m.bash("t2", "ls"))
	equal(t, "with a busy subagent", m.health(idA), "")

	m.append(transcriptOf(idA), result("t1", "built"))
	m.remove(strings.TrimSuffix(transcriptOf(idA), ".jsonl"))
	equal(t, "a server's CPU is no word from the model", after(10*time.Minute, true), "silent critical 0")

	m.append(transcriptOf(idA), m.answer("msg_last", "Built."))
	m.register(p, idA, "idle")
	equal(t, "idle", after(3*time.Minute, false), "")
}

func TestClaudesFailuresInARow(t *testing.T) {
	m := newMachine(t, noon)
	m.register(m.claude(100, idA), idA, "busy")
	m.append(transcriptOf(idA), m.typed("Test it"))
	calls := 0
	call := func(contents ...string) string {
		for _, content := range contents {
			calls++
			id := fmt.Sprint("t", calls)
			line := fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","content":%q,"is_error":true,"tool_use_id":%q}]}}`+"\n", content, id)
			if content == "ok" {
				line = result(id, `it printed \"is_error\":true`)
			}
			m.append(transcriptOf(idA), m.bash(id, "make")+line)
		}
		return m.health(idA)
	}
	const fails, denied = "Exit code 2", "The user doesn't want to proceed with this tool use."
	equal(t, "two, and denials", call(fails, denied, fails, denied), "")
	equal(t, "three", call(fails+strings.Repeat("x", 9000)), "failures warning 3")
	equal(t, "six", call(fails, fails, fails), "failures critical 6")
	equal(t, "one works", call("ok", fails), "")

	retry := fmt.Sprintf(`{"type":"system","subtype":"api_error","timestamp":%q}`+"\n", m.stamp())
	m.append(transcriptOf(idA), retry+retry)
	equal(t, "with requests", m.health(idA), "failures warning 3")
	equal(t, "the model answers", call(fails), "")
}

func TestCodexsFailuresInARowAndContext(t *testing.T) {
	m := newMachine(t, noon)
	id, old := threadID(30), threadID(31)
	m.thread(m.start(100, 1, "/work/api", "codex"), id, "Tests")
	m.append(rolloutOf(id), m.turnStarts())
	ends := func(statuses ...string) string {
		for _, status := range statuses {
			m.append(rolloutOf(id), m.record("event_msg", `{"type":"item_completed","item":{"type":"CommandExecution","status":%q}}`, status))
		}
		return m.health(id)
	}
	equal(t, "two, and a denial", ends("failed", "declined", "failed"), "")
	equal(t, "three", ends("failed"), "failures warning 3")
	equal(t, "one works", ends("completed"), "")
	for percent, want := range map[int]string{74: "", 75: "context warning 75", 90: "context critical 90"} {
		m.append(rolloutOf(id), m.record("event_msg", `{"type":"token_count","info":{"total_token_usage":{"input_tokens":%d},`+
			`"last_token_usage":{"total_tokens":%d},"model_context_window":112000}}`, percent, 12000+1000*percent))
		equal(t, "context", m.health(id), want)
	}

	m.thread(m.start(200, 1, "/work/web", "codex"), old, "An older format")
	output := m.record("response_item", `{"type":"function_call_output","call_id":"c","output":"Exit code: 1\nWall time: 0\nOutput:\n"}`)
	m.append(rolloutOf(old), m.turnStarts()+strings.Repeat(output, 3))
	equal(t, "by exit codes", m.health(old), "failures warning 3")
}

func TestCodexsLimits(t *testing.T) {
	m := newMachine(t, noon)
	limits := func() (got []string) {
		mon := m.open()
		defer mon.Close()
		b, err := mon.Snapshot(t.Context(), monitor.Query{Haste: monitor.Hasty, Limits: true})
		check(t, err)
		for _, l := range b.Limits {
			got = append(got, fmt.Sprint(l.Window(), " ", l.UsedPercent))
		}
		return got
	}
	told := func(pool string, percent float64) string {
		m.pass(time.Second)
		return m.record("event_msg", `{"type":"token_count","info":null,"rate_limits":{"limit_id":%q,`+
			`"primary":{"used_percent":%v,"window_minutes":299,"resets_at":%d},"secondary":{"used_percent":40,"window_minutes":10080,"resets_at":%d}}}`,
			pool, percent, noon.Add(time.Hour).Unix(), noon.Add(48*time.Hour).Unix())
	}
	id, resumed := threadID(30), threadID(40*24*3600)
	oldPath := ".codex/sessions/2026/11/15/rollout-2026-11-15T11-00-00-" + resumed + ".jsonl"
	m.write(oldPath, told("codex", 5))
	m.thread(m.start(100, 1, "/work/api", "codex"), id, "Tests")
	m.append(rolloutOf(id), told("codex", 12.5)+told("spark", 1)+m.record("event_msg", `{"type":"token_count","rate_limits":{"limit_id":"codex","primary":null}}`))
	want := []string{"5h 12.5", "7d 40", "5h spark 1", "7d spark 40"}
	equal(t, "while it runs", limits(), want)
	equal(t, "unasked", m.list().Limits, []board.Limit(nil))

	delete(m.system.Processes, 100)
	m.remove("cache")
	for n := range 25 {
		m.write(".codex/sessions/2026/12/01/rollout-2026-12-01T11-00-00-"+threadID(100+n)+".jsonl", "")
		m.date(".codex/sessions/2026/12/01/rollout-2026-12-01T11-00-00-"+threadID(100+n)+".jsonl", noon.Add(-time.Hour))
	}
	equal(t, "once it has ended", limits(), want)

	m.append(oldPath, told("codex", 61))
	m.write(".codex/history.jsonl", fmt.Sprintf(`{"session_id":%q,"text":"go on"}`+"\n", resumed))
	equal(t, "from an old thread that was resumed unseen", limits()[0], "5h 61")

	m.pass(time.Hour)
	equal(t, "after a reset", limits(), []string{"7d 40", "7d spark 40"})
}
