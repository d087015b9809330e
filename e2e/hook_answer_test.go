package e2e

import (
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
)

// answerByHook answers the prompt that has this text, once its hook waits.
func answerByHook(w *rig.World, claude *rig.Claude, prompt rig.Check, answer ...string) *rig.Prompt {
	w.Helper()
	asked := claude.Expect(prompt, rig.Answerable).Prompt
	w.Output(append([]string{"answer", claude.ID(), "--prompt", asked.ID}, answer...)...)
	return asked
}

func TestClaudeIsAnsweredWhereNoKeyCanBePressed(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.InstallHooksFromACopy("claude")
		w.HideClaudeFromTmux()
		claude := w.StartClaude(rig.Launch{Args: []string{"--permission-mode", "plan"}})

		w.WriteFile(rig.API+"/notes", "old\n")
		claude.Prompt("Plan the files", model.WritePlan("Touch them.\n"), model.ExitPlanMode(),
			model.AskUserQuestion("Which colour?", "Red", "Blue"),
			model.AskUserQuestions(model.Question{Text: "Which size?", Labels: []string{"Small", "Large"}},
				model.Question{Text: "Which parts?", Labels: []string{"Top", "Side", "Base"}, Several: true}),
			model.Read(rig.API+"/notes"), model.Edit(rig.API+"/notes", "old", "new"),
			model.Bash("touch a"), model.Bash("touch a"), model.Bash("touch a"), model.Bash("touch b"), model.Bash("touch c"))
		answerByHook(w, claude, rig.AsksAbout("Touch them."), "allow")
		answerByHook(w, claude, rig.Asks("Which colour?"), "Blue")
		claude.UntilMatches(`Which colour\?.*Blue`)
		answerByHook(w, claude, rig.AsksAbout("Which size?"), "Large", "Top+Base")
		claude.UntilMatches(`Which parts\?.*Top, Base`)
		answerByHook(w, claude, rig.Asks("Edit: "+rig.API+"/notes"), "allow")

		// That it asks at all shows that the plan's allow chose no mode, and that it asks again, that allow is for once.
		first := answerByHook(w, claude, rig.Asks("Bash: touch a"), "allow")
		w.UntilExists(rig.API + "/a")
		second := claude.Expect(rig.Asks("Bash: touch a"), rig.PromptIsNot(first)).Prompt

		// The hook of a prompt that the user has answered may still be there when its twin appears.
		claude.Choose("Yes")
		claude.Expect(rig.Asks("Bash: touch a"), rig.PromptIsNot(second))
		w.Refused("no longer open", "answer", claude.ID(), "allow", "--prompt", second.ID)
		answerByHook(w, claude, rig.Asks("Bash: touch a"), "allow")

		answerByHook(w, claude, rig.Asks("Bash: touch b"), "deny")
		claude.Expect(rig.Is("idle/interrupted"))
		w.UntilRunning(0, claudesHook)
		w.Absent(rig.API + "/b")
		noComplaint(w, claude.Pane)
	})
}

func TestClaudeIsAnsweredBehindADraftAndInTheBackground(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.InstallHooksFromACopy("claude")
		thinking := model.NewGate()
		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Make the file", model.Bash("touch x").SilentUntil(thinking))
		w.UntilHeld(thinking)
		claude.Paste("half a thought")
		claude.UntilBoxHolds("half a thought")
		thinking.Open()
		w.UntilRunning(1, claudesHook)
		answerByHook(w, claude, rig.Asks("Bash: touch x"), "allow")
		w.UntilExists(rig.API + "/x")
		claude.Expect(rig.Is("idle/done"))
		claude.UntilBoxHolds("half a thought")

		w.Model.Script("Make it unwatched", model.Bash("touch y"))
		detached := w.StartBackgroundClaude("Make it unwatched")
		answerByHook(w, detached, rig.Asks("Bash: touch y"), "allow")
		w.UntilExists(rig.API + "/y")
		detached.Expect(rig.Is("idle/done"))
	})
}
