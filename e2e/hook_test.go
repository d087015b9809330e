package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

const (
	summonedWatcher = "flocktop watch --until-idle"
	claudesHook     = "flocktop hook --provider claude"
)

// noComplaint fails if an agent's screen tells of a hook that went wrong.
func noComplaint(w *rig.World, pane *rig.Pane) {
	w.Helper()
	if found := regexp.MustCompile(`(?i).*(hook.*(error|fail|timed out|cancel)|warning.*hook|settings warning|⚠.*hook).*`).FindString(pane.Screen()); found != "" {
		w.Errorf("the agent complains: %s", found)
	}
}

func TestAnyToolPutsItselfOnTheBoard(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.ShareHooks()
		for _, bad := range []string{"", "[", `{"event":"Stop"}`} {
			w.Hook(bad, "--no-such-flag", "--provider")
		}
		w.WriteFile("/tmp/deploy", `
			tell() { echo "{\"id\":\"$1\",\"event\":$2}" | flocktop hook deployer; }
			for i in 1 2 3 4 5 6 7 8; do tell 42 '"PostToolUse"' & done; wait
			tell 42 '"Ask", "waiting_for": "approval", "message": "Deploy with --token=hunter2?"'
			read answer
			tell 42 '"Stop", "last_action": "Deployed"'
			read answer`)
		w.Must(os.MkdirAll(rig.API, 0o700))
		pane := w.Tmux(rig.DefaultServer).Open(rig.API, "CLAUDE_PID=1", "API_KEY=hunter2")
		pane.Type("bash", "-c", "exec 7>/tmp/leaked; exec bash /tmp/deploy")
		tool := w.PIDOf("bash /tmp/deploy")

		// The burst has started one watcher, which has nothing of the tool's.
		watcher := w.UntilRunning(1, summonedWatcher)[0]
		if has := w.Run("sh", "-c", fmt.Sprintf("cd /proc/%d; cat environ; readlink cwd fd/*; true", watcher)); regexp.MustCompile(
			`CLAUDE_PID|hunter2|TMUX_PANE|/dev/pts|/tmp/leaked|(?m:/api$)`).MatchString(has) || !strings.Contains(has, "HOME=") {
			w.Errorf("the watcher has %q", has)
		}
		row := w.ExpectSession("deployer:42", rig.Is("waiting/permission"), rig.Asks("Deploy with --token=***"), rig.DoesNotRun(watcher))
		if row.PID == nil || *row.PID != tool || row.Terminal == nil || row.Terminal.Pane != pane.ID || row.RSSBytes == nil || row.Project != "api" {
			w.Errorf("the row is %+v, want pid %d in pane %s", row, tool, pane.ID)
		}
		if ids := w.List("--agent", "Deployer").IDs(); len(ids) != 1 {
			w.Errorf("--agent lists %q", ids)
		}
		pane.Press("Enter")
		w.ExpectSession("deployer:42", rig.Is("idle/done"), rig.LastDid("Deployed"))

		w.Refused("share", "stop", "--yes", "deployer:42")
		w.Kill(tool)
		w.ExpectEnded("deployer:42", rig.Is("ended"))
		w.UntilGone(watcher)
		if said := w.Flocktop("doctor").Stdout; !strings.Contains(said, "3 calls came to nothing") {
			w.Errorf("doctor says:\n%s", said)
		}
		if said := w.Output("gc", "--older-than", "1ms"); !strings.Contains(said, "deployer:42: its process is gone") {
			w.Errorf("gc says:\n%s", said)
		}
		w.WriteFile(sandbox.Home+"/.config/flocktop/config.toml", "[broken")
		w.Hook(`{"event":"Stop","id":"1"}`, "tool")
	})
}

func TestInstalledHooksNeverTroubleClaude(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		program := w.InstallHooksFromACopy("claude")
		claude := w.StartClaude(rig.Launch{})
		w.UntilRunning(1, summonedWatcher)

		// The hook is not told of a yes, and must leave by itself.
		claude.Prompt("Make the file", model.Bash("touch x"))
		claude.UntilShows(rig.ClaudeAsksPermission)
		w.UntilRunning(1, claudesHook)
		claude.Choose("Yes")
		claude.Expect(rig.Is("idle/done"))
		w.UntilRunning(0, claudesHook)

		// A background subagent's dialog, and the refusal under -p, come only when the hook has returned.
		w.Model.Script("List every caller", model.Bash("touch callers"))
		w.Model.Script("Unattended", model.Bash("touch y"))
		claude.Prompt("Look into it", model.Agent("Find the callers", "List every caller"), model.Say("On it."), model.Say("Three."))
		claude.Expect(rig.Asks("Bash: touch callers"))
		w.UntilRunning(0, claudesHook)
		claude.Choose("Yes")
		claude.UntilShows("Three.")
		w.StartClaudeUnattended("Unattended").UntilShows(model.Closing)
		noComplaint(w, claude.Pane)

		claude.Prompt("Make another", model.Bash("touch z"))
		claude.Expect(rig.Asks("Bash: touch z"))
		w.UntilRunning(1, claudesHook)
		w.Kill(claude.PID)
		w.UntilRunning(0, claudesHook)
		w.ExpectOnly()

		w.Must(os.Remove(program))
		claude = w.StartClaude(rig.Launch{})
		claude.Prompt("Print a lot", model.Bash("seq 20000"), model.Bash("touch w"))
		claude.UntilShows(rig.ClaudeAsksPermission)
		claude.Choose("Yes")
		claude.Expect(rig.Is("idle/done"))
		noComplaint(w, claude.Pane)
		if doctor := w.Flocktop("doctor"); doctor.ExitCode != 1 || !strings.Contains(doctor.Stdout, program+" is not there") {
			w.Errorf("doctor gave %+v", doctor)
		}
		w.Output("hooks", "remove")
		if _, err := os.Stat(sandbox.Home + "/.claude/settings.json"); err == nil {
			w.Error("remove left the settings file that install made")
		}
	})
}

func TestCodexRunsTheHooksOnceTheUserTrustsThem(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const advice = "Hooks need review"
		program := w.InstallHooksFromACopy("codex")
		if said := w.Output("hooks", "status", "codex"); !strings.Contains(said, advice) {
			w.Errorf("status says %q", said)
		}
		codex := w.LaunchCodex(rig.Launch{})
		codex.UntilShows(advice)
		codex.Choose("Trust all")
		codex.UntilReady()
		codex.Chat("Hello", "Hello to you.")
		w.UntilRunning(1, summonedWatcher)
		w.ExpectOnly(codex.ID())
		w.Until(func() error {
			if shown := w.Output("show", codex.ID()); !strings.Contains(shown, "the last event was Stop") {
				return fmt.Errorf("show has no word from the hook:\n%s", shown)
			}
			return nil
		})
		if said := w.Output("hooks", "status", "codex"); strings.Contains(said, advice) {
			w.Errorf("after the review, status says %q", said)
		}

		w.Must(os.Remove(program))
		codex.Chat("Again", "Hello again.")
		codex.Expect(rig.Is("idle/done"))
		noComplaint(w, codex.Pane)
	})
}
