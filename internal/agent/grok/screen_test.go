package grok

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
)

func recorded(t *testing.T, name string, edits ...string) string {
	t.Helper()
	screen, err := os.ReadFile("testdata/" + name + "/screen.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer(edits...).Replace(string(screen))
}

func TestAllow(t *testing.T) {
	const command, posing = "date > made.txt; sleep 8", "1 (○) Yes, proceed"
	for name, c := range map[string]struct {
		command string
		edits   []string
		key     terminal.Key
		err     error
	}{
		"as recorded":               {command, nil, "2", nil},
		"a command that poses":      {"a\n" + posing, []string{"┃  " + command, "┃  a\n  ┃  " + posing}, "2", nil},
		"a command that is cut":     {command + "; more", []string{"┃  " + command, "┃  " + command + "\n  ┃  ... Ctrl-F to expand"}, "2", nil},
		"a longer command":          {"date > made.txt", nil, "", agent.ErrOtherDialog},
		"no plain yes":              {command, []string{"Yes, proceed", "Yes, always"}, "", agent.ErrNoPlainYes},
		"keys go to the scrollback": {command, []string{"1/4:select", "Tab/Space:permission"}, "", agent.ErrNoDialog},
	} {
		call := agent.Call{Description: agent.Description{Text: "Shell: " + c.command, Detail: "scripted command"}}
		if step, err := answerKeys(call, nil)(recorded(t, "permission", c.edits...), board.Allow, true); step.Key != c.key || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v; want %q, %v", name, step.Key, err, c.key, c.err)
		}
	}
}

func TestTheBox(t *testing.T) {
	const suggests = "Tab/→:accept suggestion"
	for _, c := range []struct {
		screen, draft string
		ok            bool
	}{
		{recorded(t, "idle-start"), "", true},
		{recorded(t, "turn-finished"), "", true},
		{recorded(t, "turn-finished", suggests, "Enter:send"), "Scripted title", true},
		{recorded(t, "turn-finished", suggests, `Ctrl+\:dashboard`), "", false},
		{recorded(t, "turn-finished", suggests, "Enter:create"), "", false},
		{recorded(t, "permission"), "", false},
		{recorded(t, "question"), "", false},
	} {
		if draft, ok := readBox(c.screen); draft != c.draft || ok != c.ok {
			t.Errorf("got %q, %v; want %q, %v, from\n%s", draft, ok, c.draft, c.ok, c.screen)
		}
	}
}
