package family

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
)

// screenOf returns a screen of Gemini CLI 0.72.0 or Qwen Code 0.24.4.
func screenOf(t *testing.T, name, moment string) string {
	t.Helper()
	screen, err := os.ReadFile("testdata/" + name + "-" + moment + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(screen)
}

func callOf(tool, input string) openCall {
	var c Chat
	c.Called([]byte("1"), []byte(tool), []byte(input))
	c.Settle(Describe)
	return openCall{Call: c.Calls[0]}
}

func shell(command string) openCall {
	return callOf(shellTool, fmt.Sprintf(`{"command": %q}`, command))
}

var wrapped = "date > a.txt\necho 1. Allow once " + strings.Repeat("a", 23) + " " + strings.Repeat("b", 47) + " " + strings.Repeat("c", 41) + " " + strings.Repeat("d", 25)

func sixtyLines() string {
	var command strings.Builder
	for i := range 60 {
		fmt.Fprintf(&command, "echo line%d > f\n", i+1)
	}
	return command.String()
}

func TestKeysGoOnlyToTheirOwnDialog(t *testing.T) {
	const colour = `{"question": "Which colour", "options": [{"label": "Red"}, {"label": "Blue"}]}`
	asks := func(second string) openCall { return callOf("ask_user", `{"questions": [`+colour+`, `+second+`]}`) }
	two := asks(`{"question": "Which size", "options": [{"label": "Big"}]}`)
	for _, tc := range []struct {
		name, moment string
		call         openCall
		answer       string
		key          terminal.Key
		err          error
	}{
		{"a wrapped command", "shell", shell(wrapped), board.Allow, "1", nil},
		{"a denial", "shell", shell(wrapped), board.Deny, terminal.Escape, nil},
		{"the command's start", "shell", shell("date > a.txt"), board.Allow, "", agent.ErrOtherDialog},
		{"a longer command", "shell", shell(wrapped + "; rm x"), board.Allow, "", agent.ErrOtherDialog},
		{"a command that has no room", "long", shell(sixtyLines()), board.Allow, "1", nil},
		{"another such command", "long", shell(strings.ReplaceAll(sixtyLines(), "> f", "> g")), board.Allow, "", agent.ErrOtherDialog},
		{"a file", "write", callOf("write_file", `{"file_path": "/p/n.txt"}`), board.Allow, "1", nil},
		{"another file", "write", callOf("write_file", `{"file_path": "/p/m.txt"}`), board.Allow, "", agent.ErrOtherDialog},
		{"a file whose name ends that one's", "write", callOf("write_file", `{"file_path": "/p/txt"}`), board.Allow, "", agent.ErrOtherDialog},
		{"a command that is further up", "write", shell(wrapped), board.Allow, "", agent.ErrOtherDialog},
		{"a question", "ask2", two, "2 1", "2", nil},
		{"questions that someone has begun", "ask2d", two, "2 1", "", agent.ErrBegun},
		{"several options", "ask2", asks(`{"question": "Which size", "multiSelect": true, "options": [{"label": "Big"}]}`), "2 1", "", errSeveral},
		{"their denial", "ask2b", two, board.Deny, terminal.Escape, nil},
		{"a permission at a question", "ask2", shell("ls"), board.Allow, "", agent.ErrOtherDialog},
		{"the message box", "working", shell("ls"), board.Deny, "", agent.ErrNoDialog},
	} {
		for _, name := range []string{"gemini", "qwen"} {
			if step, err := tc.call.nextKey(screenOf(t, name, tc.moment), tc.answer, true); step.Key != tc.key || !errors.Is(err, tc.err) {
				t.Errorf("%s, %s: got %q and %v, want %q and %v", name, tc.name, step.Key, err, tc.key, tc.err)
			}
		}
	}
}

func TestAPromptFromTheScreenIsAllowedOnlyIfItIsWhole(t *testing.T) {
	for _, name := range []string{"gemini", "qwen"} {
		for moment, want := range map[string]error{"shell": nil, "write": nil, "long": errHidden} {
			screen := screenOf(t, name, moment)
			d, _ := readDialog(screen)
			call := openCall{Call: agent.Call{Description: d.describe()}}
			if _, err := call.nextKey(screen, board.Allow, true); !errors.Is(err, want) {
				t.Errorf("%s, %s: got %v, want %v", name, moment, err, want)
			}
			if moment == "shell" && agent.Squeeze(call.Text) != agent.Squeeze("Shell: "+wrapped) {
				t.Errorf("%s: the prompt is %q", name, call.Text)
			}
		}
	}
}

func TestTheMessageBoxAndTheState(t *testing.T) {
	for _, tc := range []struct {
		moment, draft string
		state         board.State
	}{
		{"idle", "", board.Idle}, {"draft", "onetwo", board.Idle}, {"working", "", board.Working},
		{"shell", "", board.Waiting}, {"ask2b", "", board.Waiting}, {"ask2d", "", board.Waiting},
	} {
		for _, name := range []string{"gemini", "qwen"} {
			screen := screenOf(t, name, tc.moment)
			draft, ok := readBox(screen)
			if state, _ := stateOn(screen); agent.Squeeze(draft) != tc.draft || ok != (tc.state != board.Waiting) || state != tc.state {
				t.Errorf("%s, %s: got the draft %q (%v) and the state %q", name, tc.moment, draft, ok, state)
			}
		}
	}
	if _, ok := readBox(strings.Replace(screenOf(t, "gemini", "idle"), " >   Type", " !   Type", 1)); ok {
		t.Error("a box in shell mode would take a prompt")
	}
}

func TestAPlanIsAllowedWithApprovalsOn(t *testing.T) {
	for name, want := range map[string]terminal.Key{"gemini": "2", "qwen": "3"} {
		if step, err := callOf("exit_plan_mode", `{}`).nextKey(screenOf(t, name, "plan"), board.Allow, true); step.Key != want || err != nil {
			t.Errorf("%s: %q, %v; want %q", name, step.Key, err, want)
		}
	}
}

func TestTheModeOnScreen(t *testing.T) {
	for _, name := range []string{"gemini", "qwen"} {
		for moment, want := range map[string]string{"idle": "", "working": "", "yolo": "yolo", "planning": "plan", "shell": "hidden"} {
			if mode, ok := modeOn(screenOf(t, name, moment)); ok == (want == "hidden") || ok && mode != want {
				t.Errorf("%s, %s: %q, %v; want %q", name, moment, mode, ok, want)
			}
		}
	}
}
