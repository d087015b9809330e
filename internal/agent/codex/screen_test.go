package codex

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
	screen, err := os.ReadFile("testdata/screens-0.177.3/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(screen)
}

func TestTheKeyForAnAnswer(t *testing.T) {
	var tall strings.Builder
	for i := range 60 {
		fmt.Fprintf(&tall, "touch f%d\n", i+1)
	}
	shown := func(text string) agent.Description { return agent.Description{Text: text} }
	two := describe("request_user_input", []byte(`{"questions":[{"question":"First?","options":[{"label":"A"},{"label":"B"}]},`+
		`{"question":"Second?","options":[{"label":"C"},{"label":"D"}]}]}`))
	for _, tc := range []struct {
		screen string
		call   agent.Description
		answer string
		key    terminal.Key
		err    error
	}{
		{screen: "command", call: shown("Shell: touch ~/z"), answer: "allow", key: "1"},
		{screen: "command", call: shown("Shell: touch ~/z"), answer: "deny", key: terminal.Escape},
		{screen: "command", call: shown("Shell: touch ~/"), answer: "allow", err: agent.ErrOtherDialog},
		{screen: "command", call: shown("Patch: z"), answer: "allow", err: agent.ErrOtherDialog},
		{screen: "long", call: shown("Shell: touch a\ntouch " + strings.Repeat("b", 151) + ` "c d"`), answer: "allow", key: "1"},
		{screen: "tall", call: shown("Shell: " + tall.String()), answer: "allow", key: "1"},
		{screen: "sub", call: shown("Shell: true"), answer: "allow", key: "1"},
		{screen: "patch", call: shown("Patch: /home/user/outside.txt"), answer: "allow", key: "1"},
		{screen: "patch", call: shown("Patch: /home/user/other.txt"), answer: "allow", err: agent.ErrOtherDialog},
		{screen: "two", call: two, answer: "2 1", key: "2"},
		{screen: "two2", call: two, answer: "2 1", key: "1"},
		{screen: "ask", call: two, answer: "2 1", err: agent.ErrOtherDialog},
		{screen: "busy", call: shown("Shell: true"), answer: "deny", err: agent.ErrNoDialog},
	} {
		step, err := answerKeys(agent.Call{Description: tc.call})(recorded(t, tc.screen), tc.answer, tc.screen != "two2")
		if step.Key != tc.key || !errors.Is(err, tc.err) {
			t.Errorf("%q to %.30q on %s: key %q, %v; want %q, %v", tc.answer, tc.call.Text, tc.screen, step.Key, err, tc.key, tc.err)
		}
	}
}

func TestACommandThatIsCutOffIsNotTakenFromTheScreen(t *testing.T) {
	for screen, want := range map[string]bool{"command": true, "tall": false} {
		d, _ := readDialog(recorded(t, screen))
		if shown, whole := d.describe(); whole != want || !strings.HasPrefix(shown.Text, "Shell: touch ") {
			t.Errorf("%s: %.30q, whole %t; want %t", screen, shown.Text, whole, want)
		}
	}
}

func TestTheMessageBox(t *testing.T) {
	const none = "(none)"
	for screen, want := range map[string]string{
		"fresh": "", "busy": "", "draft": "my draft", "pasted": "[Pasted Content 2291 chars]", "command": none, "ask": none,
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
