package hook_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/hook"
	"github.com/flocktop/flocktop/internal/proc"
)

// atDialog is a made-up Claude Code, with a state folder too deep for a socket's address where that can work.
func atDialog(t *testing.T, entrypoint string) *desk {
	d := newDesk(t)
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux, for the long path of its socket")
	}
	d.Folder = hook.FolderIn(filepath.Join(t.TempDir(), strings.Repeat("deep", 30)))
	d.env["CLAUDE_PID"], d.env["CLAUDE_CONFIG_DIR"] = "10", t.TempDir()
	d.start(10, 1, time.Hour, "claude")
	d.start(11, 10, 0, "flocktop")
	d.Self, d.Parent = 11, 10
	d.setStatus(entrypoint, "waiting")
	return d
}

func (d *desk) setStatus(entrypoint, status string) {
	folder := filepath.Join(d.env["CLAUDE_CONFIG_DIR"], "sessions")
	_ = os.Mkdir(folder, 0o700)
	file := fmt.Sprintf(`{"sessionId":"s","entrypoint":%q,"status":%q}`, entrypoint, status)
	if err := os.WriteFile(filepath.Join(folder, "10.json"), []byte(file), 0o600); err != nil {
		d.t.Fatal(err)
	}
}

func callEvent(event, id, more string) string {
	return fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","tool_use_id":%q,%s}`, event, id, more)
}

// ask runs a PermissionRequest hook until it waits. Its output comes when it has left.
func (d *desk) ask(call string) (held agent.HeldCall, output <-chan string) {
	d.t.Helper()
	left := make(chan string, 1)
	go func() {
		var out strings.Builder
		d.Receive(d.t.Context(), "claude", strings.NewReader(callEvent("PermissionRequest", "", call)), &out)
		left <- out.String()
	}()
	for {
		select {
		case <-left:
			return held, nil
		case <-time.After(5 * time.Millisecond):
		}
		if calls := d.Folder.Held(d.records()[0], func(proc.ID) bool { return true }); len(calls) > 0 {
			return calls[0], left
		}
	}
}

const touch = `"tool_name":"Bash","tool_input":{"command":"touch x"}`

func TestAWaitingHookPrintsOneAnswer(t *testing.T) {
	const question = `"tool_name":"AskUserQuestion","tool_input":{"questions":[{"question":"Q?","options":[{"label":"A"},{"label":"B"}]}]}`
	for _, tc := range []struct{ call, wrong, option, want string }{
		{touch, "1", "allow", `"decision":{"behavior":"allow"}}`},
		{touch, "always", "deny", `"interrupt":true`},
		{question, "allow", "2", `"updatedInput":{"answers":{"Q?":"B"},"questions":[`},
		{`"tool_name":"ExitPlanMode","tool_input":{"plan":"P"}`, "", "allow", `{"behavior":"allow","updatedInput":{"plan":"P"}}`},
	} {
		d := atDialog(t, "cli")
		d.send("claude", callEvent("PreToolUse", "call", tc.call))
		held, output := d.ask(tc.call)
		if output == nil || held.ID != "call" {
			t.Fatalf("%s is held as %+v", tc.call, held)
		}
		if held.Answer(t.Context(), tc.wrong) == nil {
			t.Errorf("%s took %q", tc.call, tc.wrong)
		}
		if err := held.Answer(t.Context(), tc.option); err != nil {
			t.Fatal(err)
		}
		if got := <-output; !strings.Contains(got, tc.want) {
			t.Errorf("%q printed %s, want %s", tc.option, got, tc.want)
		}
		if held.Answer(t.Context(), tc.option) == nil {
			t.Error("a hook that has left took an answer")
		}
	}
}

func TestAHookWaitsOnlyWhenItIsSafeAndSure(t *testing.T) {
	for name, tc := range map[string]struct {
		entrypoint, asked string
		open              []string
	}{
		"claude -p":         {"sdk-cli", touch, []string{"a"}},
		"a subagent":        {"cli", touch + `,"agent_id":"x"`, []string{"a"}},
		"two equal calls":   {"cli", touch, []string{"a", "b"}},
		"a rewritten input": {"cli", `"tool_name":"Bash","tool_input":{"command":"touch x","timeout":1}`, []string{"a"}},
	} {
		d := atDialog(t, tc.entrypoint)
		for _, id := range tc.open {
			d.send("claude", callEvent("PreToolUse", id, touch))
		}
		if held, output := d.ask(tc.asked); output != nil {
			t.Errorf("%s: the hook waits, for call %q", name, held.ID)
		}
	}
}

func TestAHookLeavesWhenTheUserAnswersFirst(t *testing.T) {
	for name, answer := range map[string]func(*desk){
		"the dialog closes":   func(d *desk) { d.setStatus("cli", "busy") },
		"another one follows": func(d *desk) { d.send("claude", callEvent("PostToolUse", "call", touch)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := atDialog(t, "cli")
			d.send("claude", callEvent("PreToolUse", "call", touch))
			held, output := d.ask(touch)
			if answer(d); held.Answer(t.Context(), "allow") == nil {
				t.Error("it took a late answer")
			}
			if got := <-output; got != "" {
				t.Errorf("it printed %s", got)
			}
		})
	}
}

func TestAWaitingHookTellsWhatIsAskedWithoutSecrets(t *testing.T) {
	const call = `"tool_name":"Bash","tool_input":{"command":"API_TOKEN=made-up-0123456789 make"}`
	d := atDialog(t, "cli")
	d.send("claude", callEvent("PreToolUse", "call", call))
	held, output := d.ask(call)
	if want := "Bash: API_TOKEN=*** make"; held.Text != want {
		t.Fatalf("it asks %q, want %q", held.Text, want)
	}
	if err := held.Answer(t.Context(), "allow"); err != nil {
		t.Fatal(err)
	}
	<-output
	if kept := d.records()[0].Calls[0].Asks.Text; kept != "" {
		t.Errorf("the record still has %q", kept)
	}
}
