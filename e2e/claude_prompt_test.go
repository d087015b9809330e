package e2e

import (
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
)

func TestClaudeAsksToRunACommand(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Make the file twice", model.Bash("touch x"), model.Bash("touch x"))
		claude.UntilShows(rig.ClaudeAsksPermission)
		first := claude.Expect(rig.Is("waiting/permission"), rig.Asks("Bash: touch x"), claude.InItsPane())
		if shown := w.Show(claude.ID()); shown.Prompt == nil || *shown.Prompt != *first.Prompt {
			w.Errorf("show has the prompt %+v, but list has %+v", shown.Prompt, first.Prompt)
		}

		claude.Choose("Yes")
		w.UntilExists(rig.API + "/x")
		claude.Expect(rig.Is("waiting/permission"), rig.Asks("Bash: touch x"), rig.PromptIsNot(first.Prompt))

		claude.Choose("No")
		claude.UntilStatus("idle")
		claude.Expect(rig.Is("idle/interrupted"), claude.UsageAsBilled())
	})
}

func TestClaudeWorksOnceApproved(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Build it all", model.Bash("touch x && sleep 601"))
		claude.UntilShows(rig.ClaudeAsksPermission)
		claude.Expect(rig.Is("waiting/permission"))

		claude.Choose("Yes")
		command := w.PIDOf("sleep 601")
		claude.Expect(rig.Is("working/tool"))

		w.Kill(command)
		claude.UntilShows(model.Closing)
		claude.Expect(rig.Is("idle/done"))
	})
}

func TestClaudeAsksToEditAFile(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const file = rig.API + "/greeting.txt"
		w.WriteFile(file, "hello\n")
		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Change the greeting", model.Read(file), model.Edit(file, "hello", "goodbye"))
		claude.UntilShows("Do you want to make this edit")
		claude.Expect(rig.Is("waiting/permission"), rig.Asks("Edit: "+file))

		claude.Dismiss()
		claude.UntilStatus("idle")
		claude.Expect(rig.Is("idle/interrupted"))
	})
}

func TestClaudeAsksAQuestion(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Add a database", model.AskUserQuestion("Which database?", "Postgres", "SQLite"))
		claude.UntilShows("Postgres")
		claude.Expect(rig.Is("waiting/question"), rig.AsksAbout("Which database?"))

		claude.Choose("SQLite")
		claude.UntilShows(model.Closing)
		claude.Expect(rig.Is("idle/done"))
	})
}

func TestClaudeOffersAPlan(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		claude := w.StartClaude(rig.Launch{Args: []string{"--permission-mode", "plan"}})
		claude.Prompt("Plan the move", model.WritePlan("Move the tables first.\n"), model.ExitPlanMode())
		claude.UntilShows("Ready to code?")
		claude.Expect(rig.Is("waiting/plan"))

		claude.Choose("Yes, manually approve")
		claude.UntilShows(model.Closing)
		claude.Expect(rig.Is("idle/done"))
	})
}

func TestClaudeAsksWhetherToTrustAFolder(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		claude := w.LaunchClaude(rig.Launch{Dir: rig.Untrusted})
		claude.UntilShows("Trust this folder?")
		claude.Expect(rig.Is("waiting/dialog"), claude.InItsPane(), rig.WorksIn(rig.Untrusted))
		idByPID := claude.ID()
		w.ExpectOnly(idByPID)

		claude.Choose("Yes")
		claude.UntilReady()
		claude.Expect(rig.Is("idle"), claude.InItsPane())
		w.ExpectOnly(claude.ID())
		if got := w.Show(idByPID).ID; got != claude.ID() {
			w.Errorf("%s now names %s, want %s", idByPID, got, claude.ID())
		}
	})
}
