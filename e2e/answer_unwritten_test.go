package e2e

import (
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
)

// A dialog that opens before its reply's stream has ended keeps the call out of the transcript.
func TestClaudeIsAnsweredAboutCallsThatItHasNotWritten(t *testing.T) {
	for name, byHook := range map[string]bool{"by keys": false, "by the hook": true} {
		t.Run(name, func(t *testing.T) {
			rig.Story(t, func(w *rig.World) {
				if byHook {
					w.InstallHooksFromACopy("claude")
					w.HideClaudeFromTmux()
				}
				plan := "# Two files\n\n" + strings.Repeat("- One more step.\n", 60) + "- The last step.\n"
				dialogs := []struct {
					step              model.Step
					reason, about, by string
				}{
					{model.ExitPlanMode(), "plan", strings.TrimSpace(plan), "allow"},
					{model.AskUserQuestion("Which colour?", "Red", "Blue"), "question", "Which colour?", "Blue"},
					{model.Bash("touch a"), "permission", "touch a", "allow"},
					{model.Bash("touch a"), "permission", "touch a", "allow"},
					{model.Together(model.Bash("touch c"), model.Bash("touch b")), "permission", "touch c", "allow"},
				}
				steps, ends := []model.Step{model.WritePlan(plan)}, []*model.Gate{}
				for i, d := range dialogs {
					ends = append(ends, model.NewGate())
					steps = append(steps, d.step.EndingAfter(ends[i]))
				}
				claude := w.StartClaude(rig.Launch{Args: []string{"--permission-mode", "plan"}})
				claude.Prompt("Plan the files", steps...)

				before := new(rig.Prompt)
				for i, d := range dialogs {
					asked := claude.Expect(rig.Is("waiting/"+d.reason), rig.AsksAbout(d.about), rig.PromptIsNot(before), rig.Answerable).Prompt
					if i > 0 {
						w.Refused("no longer open", "answer", claude.ID(), "deny", "--prompt", before.ID)
					}
					ends[i].Open()
					w.Output("answer", claude.ID(), d.by, "--prompt", asked.ID)
					before = asked
				}
				last := claude.Expect(rig.AsksAbout("touch b"), rig.Answerable).Prompt
				w.Output("answer", claude.ID(), "deny", "--prompt", last.ID)
				claude.Expect(rig.Is("idle/interrupted"))
				claude.UntilMatches(`Which colour\?.*Blue`)
				w.UntilExists(rig.API + "/a")
				w.UntilExists(rig.API + "/c")
				w.Absent(rig.API + "/b")
			})
		})
	}
}
