package claude

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/terminal"
)

func recorded(t *testing.T, name string) string {
	t.Helper()
	screen, err := os.ReadFile("testdata/screens-2.1.358/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(screen)
}

func callTo(tool, input string) agent.Call {
	var c agent.Conversation
	c.Called([]byte("id"), []byte(tool), []byte(input))
	c.Settle(describe)
	return c.Calls[0]
}

func bash(command string) agent.Call { return callTo("Bash", fmt.Sprintf(`{"command":%q}`, command)) }

func questions(several bool, asked ...string) agent.Call {
	var list []string
	for _, q := range asked {
		parts := strings.Split(q, "|")
		list = append(list, fmt.Sprintf(`{"question":%q,"multiSelect":%t,"options":[{"label":%q},{"label":%q}]}`, parts[0], several, parts[1], parts[2]))
	}
	return callTo("AskUserQuestion", `{"questions":[`+strings.Join(list, ",")+`]}`)
}

func TestTheKeyForAnAnswer(t *testing.T) {
	var tall strings.Builder
	for i := range 60 {
		fmt.Fprintf(&tall, "touch f%d\n", i+1)
	}
	two, boxes := questions(false, "First?|A|B", "Second?|C|D"), questions(true, "Which ones?|A|B")
	for _, tc := range []struct {
		screen string
		call   agent.Call
		answer string
		begun  bool
		key    terminal.Key
		err    error
	}{
		{screen: "bash", call: bash("touch x"), answer: "allow", key: "1"},
		{screen: "bash", call: bash("touch x"), answer: "deny", key: terminal.Escape},
		{screen: "bash", call: bash("touch"), answer: "allow", err: agent.ErrOtherDialog},
		{screen: "bash", call: bash("touch x; rm y"), answer: "deny", err: agent.ErrOtherDialog},
		{screen: "long", call: bash("touch a; touch " + strings.Repeat("b", 134) + " ccc"), answer: "allow", key: "1"},
		{screen: "multi", call: bash("touch a\ntouch b\ntouch c"), answer: "allow", key: "1"},
		{screen: "tall", call: bash(tall.String() + "touch end"), answer: "allow", key: "1"},
		{screen: "tall", call: bash(tall.String()), answer: "allow", err: agent.ErrOtherDialog},
		{screen: "sub", call: bash("touch s"), answer: "allow", key: "1"},
		{screen: "draft", call: bash("touch d"), answer: "allow", err: agent.ErrDraft},
		{screen: "plan", call: callTo("ExitPlanMode", `{"plan":"step one"}`), answer: "allow", key: "2"},
		{screen: "plan", call: bash("step one"), answer: "allow", err: agent.ErrOtherDialog},
		{screen: "write", call: callTo("Write", `{"file_path":"/home/user/api/f.txt"}`), answer: "allow", key: "1"},
		{screen: "edit", call: callTo("Edit", `{"file_path":"/home/user/api/f.txt"}`), answer: "allow", key: "1"},
		{screen: "edit", call: callTo("Edit", `{"file_path":"/home/user/api/g.txt"}`), answer: "allow", err: agent.ErrOtherDialog},
		{screen: "fetch", call: callTo("WebFetch", `{"url":"http://localhost:9/x"}`), answer: "allow", key: "1"},
		{screen: "read", call: callTo("Read", `{"file_path":"/etc/hostname"}`), answer: "allow", key: "1"},
		{screen: "mcp", call: callTo("mcp__lab__ask", `{"x":"y"}`), answer: "allow", key: "1"},
		{screen: "mcp", call: callTo("mcp__lab__erase", `{"x":"y"}`), answer: "allow", err: agent.ErrOtherDialog},
		{screen: "ask", call: questions(false, "Which colour?|Red|Blue"), answer: "2", key: "2"},
		{screen: "ask", call: questions(false, "Which colour?|Blue|Red"), answer: "2", err: agent.ErrOtherDialog},
		{screen: "multiselect", call: boxes, answer: "2", key: "2"},
		{screen: "ticked", call: boxes, answer: "2", key: terminal.Right},
		{screen: "ticked", call: boxes, answer: "1", key: "1"},
		{screen: "on-submit", call: boxes, answer: "2", begun: true, key: terminal.Enter},
		{screen: "two", call: two, answer: "2 1", key: "2"},
		{screen: "two2", call: two, answer: "2 1", err: agent.ErrBegun},
		{screen: "two2", call: two, answer: "2 1", begun: true, key: "1"},
		{screen: "two3", call: two, answer: "2 1", begun: true, key: "1"},
		{screen: "menu", call: bash("touch x"), answer: "allow", err: agent.ErrOtherDialog},
		{screen: "busy", call: bash("touch x"), answer: "allow", err: agent.ErrNoDialog},
	} {
		step, err := answerKeys(tc.call, nil)(recorded(t, tc.screen), tc.answer, !tc.begun)
		if step.Key != tc.key || !errors.Is(err, tc.err) {
			t.Errorf("%q to %.30q on %s: key %q, %v; want %q, %v", tc.answer, tc.call.Text, tc.screen, step.Key, err, tc.key, tc.err)
		}
	}
}

func TestScreensThatOnlyLookRight(t *testing.T) {
	screen, call := recorded(t, "bash"), bash("touch x")
	for name, tc := range map[string]struct {
		screen string
		rivals []agent.Call
		key    terminal.Key
	}{
		"over a shell's prompt":     {screen: screen + "$ \n"},
		"with only a lasting yes":   {screen: strings.Replace(screen, "1. Yes", "1. Yes, always", 1)},
		"with a look-alike call":    {screen: screen, rivals: []agent.Call{bash("touchx")}},
		"with the yes further down": {screen: strings.NewReplacer("1. Yes\n", "1. Yes, always\n", "4. No", "4. Yes\n   5. No").Replace(screen), key: "4"},
		"with items inside an item": {screen: strings.Replace(screen, "   3. Yes", "      ❯ 1. a\n        2. Yes\n   3. Yes", 1), key: "1"},
	} {
		if step, err := answerKeys(call, tc.rivals)(tc.screen, "allow", true); step.Key != tc.key || (err == nil) != (tc.key != "") {
			t.Errorf("%s: key %q, %v; want %q", name, step.Key, err, tc.key)
		}
	}
	two := questions(false, "First?|A|B", "Second?|C|D")
	if _, err := answerKeys(two, nil)(recorded(t, "two3"), "2 2", false); err == nil {
		t.Error("a summary with other answers would be submitted")
	}
}

func TestTheMessageBox(t *testing.T) {
	const none = "(none)"
	for screen, want := range map[string]string{
		"fresh": "", "busy": "", "queued": "", "draft": "my draft", "pasted": "[Pasted text #1 +29 lines]",
		"bang": none, "menu": none, "bash": none, "plan": none, "ask": none,
	} {
		draft, ok := readBox(recorded(t, screen))
		if !ok {
			draft = none
		}
		if draft != want {
			t.Errorf("%s: the box holds %q, want %q", screen, draft, want)
		}
	}
}
