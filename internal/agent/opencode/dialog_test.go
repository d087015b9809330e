package opencode

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
)

func TestEnterIsPressedOnlyOnAllowOnce(t *testing.T) {
	screen := func(button string) string {
		data, err := os.ReadFile("testdata/highlight-" + button + ".ansi")
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	const command = "date > f; echo two"
	once := screen("once")
	for name, c := range map[string]struct {
		screen, command string
		key             terminal.Key
		err             error
	}{
		"on Allow once":        {once, command, terminal.Enter, nil},
		"on Allow always":      {screen("always"), command, terminal.Left, nil},
		"on Reject":            {screen("reject"), command, terminal.Right, nil},
		"no colours":           {ansi.Strip(once), command, "", errNoColours},
		"another command":      {once, "date > f", "", agent.ErrOtherDialog},
		"a longer command":     {once, command + "; rm -r src", "", agent.ErrOtherDialog},
		"under a menu":         {"      Commands          esc    \n" + once, command, "", errCovered},
		"quoted in the answer": {once + "\n  ┃\n  ┃  Build\n  ╹▀▀▀\n", command, "", agent.ErrNoDialog},
		"to allow always":      {strings.Replace(once, "Permission required", "Always allow", 1), command, "", agent.ErrNoDialog},
	} {
		r := request{Call: &agent.Call{Tool: "bash", Description: agent.Description{Text: "Bash: " + c.command}}}
		step, err := r.dialog(false).Next(c.screen, board.Allow, true)
		if step.Key != c.key || !errors.Is(err, c.err) || step.Last != (c.key == terminal.Enter) {
			t.Errorf("%s: got %+v, %v; want %q, %v", name, step, err, c.key, c.err)
		}
	}
}

func TestALogLineCannotBeForgedByItsValues(t *testing.T) {
	const line = `level=INFO patterns="[\"echo permission=read \\\\\"]" permission=bash directory="/my proj"`
	if permission, folder := field(line, "permission"), field(line, "directory"); permission != "bash" || folder != "/my proj" {
		t.Errorf("got %q and %q", permission, folder)
	}
}
