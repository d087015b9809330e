package cli_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/wire"
)

func (c *computer) shown(args ...string) (shown wire.Shown) {
	c.Helper()
	c.must(json.Unmarshal([]byte(c.output(append([]string{"show", "--json"}, args...)...)), &shown))
	return shown
}

func TestShowPrintsTheNamedParts(t *testing.T) {
	c := busyComputer(t)
	c.contains(c.output("show", idB), "Last turns", "❯ Fix login", "Final answer\n  Fixed.")
	c.contains(c.output("show", idA, "--commands", "--conversation"), "Commands", "● make 設定  running", "you     Fix login")
	if got := c.output("show", idD, "--answer"); got != "Fixed.\n" {
		t.Errorf("the answer of an old session is %q", got)
	}
	if stdout, stderr := c.run(0, "show", idA, "--answer", "--files"); stdout != "" || stderr != "flocktop: it has no changed files, and no final answer\n" {
		t.Errorf("empty parts gave %q and %q", stdout, stderr)
	}
	c.run(2, "show", idA, "--last", "0")

	if all := c.shown(idA, "--all"); len(all.Timeline) != 2 || len(all.Commands) != 1 || all.Files == nil || all.TodoItems == nil || all.Team == nil || len(all.Omitted) > 0 {
		t.Errorf("with all parts: %+v", all)
	}
	for last, want := range map[string]string{"1": "[conversation timeline commands files team]", "9": "[conversation commands files team]"} {
		if got := c.shown(idA, "-n", last); fmt.Sprint(got.Omitted) != want || len(got.Timeline) == 0 || got.Files != nil {
			t.Errorf("with no part named, and the last %s: %+v", last, got)
		}
	}
	if one := c.shown(idB, "--conversation", "-n", "1"); len(one.Conversation) != 1 || *one.Conversation[0].Text != "Fixed." || one.Timeline != nil {
		t.Errorf("with one part named: %+v", one)
	}

	c.launch(900, "new")
	c.contains(c.output("show", "900"), "Session")
	_, stderr := c.run(1, "show", "900", "--timeline")
	c.contains(stderr, "no transcript")
}

func TestShowOpensASubagentAtAnyDepth(t *testing.T) {
	c := busyComputer(t)
	subagent := func(id, calledBy, task string) {
		c.pass(time.Second)
		stem, at := ".claude/projects/-work-api/"+idB+"/subagents/agent-"+id, c.now.Format(time.RFC3339)
		c.write(stem+".meta.json", fmt.Sprintf(`{"agentType":"Explore","toolUseId":%q,"finished":true}`, calledBy))
		c.write(stem+".jsonl", fmt.Sprintf(`{"type":"user","message":{"content":%[1]q},"timestamp":%[2]q}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"in-%[3]s","name":"Agent","input":{}}]},"timestamp":%[2]q}
{"type":"assistant","message":{"model":"claude-haiku-5-5","content":[{"type":"text","text":"Did: %[1]s"}]},"timestamp":%[2]q}
`, task, at, id))
	}
	subagent("e111", "t0", "Find the callers")
	subagent("e222", "in-e111", "Search the tests")

	team := c.shown(idB, "--subagents").Team
	if inner := team.Subagents[0].Subagents[0]; team.Started != 2 || team.Finished != 2 || team.Capacity != nil ||
		*inner.Goal != "Find the callers" || *inner.Result != "Did: Search the tests" || *inner.Model != "claude-haiku-5-5" {
		t.Errorf("team: %+v", team)
	}
	c.contains(c.output("show", idB, "--subagent", "e1"), "Goal\n  Fix login", "1 started")
	c.contains(c.output("show", "e222"), "Goal\n  Find the callers", "Final answer\n  Did: Search the tests", "claude:e111")
	c.run(2, "show", idB, "--subagent", "explore")
	_, stderr := c.run(1, "show", idA, "--subagent", "e111")
	c.contains(stderr, "no such subagent")
}

func TestShowListsClaudesTasksInTheirOrder(t *testing.T) {
	c := busyComputer(t)
	for name, task := range map[string]string{
		"2": `{"subject":"First","status":"completed"}`, "10": `{"subject":"Then\u001b","status":"pending"}`,
		"3": `{"subject":"Never","status":"deleted"}`, "4": `{"subj`,
	} {
		c.write(".claude/tasks/"+idB+"/"+name+".json", task)
	}
	if got := c.output("show", idB, "--todo"); got != "✓ First\n○ Then␛\n" {
		t.Errorf("got %q", got)
	}
}

func TestAPastedPrivateKeyIsShownNowhere(t *testing.T) {
	const id, secret = "eeeeeeee-1111-4111-8111-111111111111", "MIIEowIBAAKCAQEA7Yw2Xv5"
	c := busyComputer(t)
	key := "-----BEGIN RSA PRIVATE KEY-----\n" + strings.Repeat(secret+"\n", 60) + "-----END RSA PRIVATE KEY-----"
	c.write(".claude/projects/-work-api/"+id+".jsonl", fmt.Sprintf(`{"type":"user","message":{"content":%[1]q},"timestamp":%[2]q}
{"type":"assistant","message":{"id":"m","model":"m","content":[{"type":"text","text":%[1]q}],"usage":{"input_tokens":1}},"timestamp":%[2]q}
`, key, c.now.Format(time.RFC3339)))
	for _, args := range [][]string{{"show", id, "--json"}, {"search", "RSA"}, {"usage", "--by", "session", "--csv"}} {
		if got := c.output(args...); strings.Contains(got, secret) || !strings.Contains(got, "BEGIN RSA") {
			t.Errorf("%v printed:\n%s", args, got)
		}
	}
}
