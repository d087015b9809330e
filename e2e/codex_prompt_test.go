package e2e

import (
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestCodexAsksToRunACommand(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		codex := w.StartCodex(rig.Launch{})
		codex.Prompt("Build it twice", model.EscalatedShell("touch x && sleep 601"), model.EscalatedShell("touch x && sleep 601"))
		codex.UntilShows(rig.CodexAsksToRun)
		first := codex.Expect(rig.Is("waiting/permission"), rig.Asks("Shell: touch x && sleep 601"), codex.InItsPane())

		// flocktop has asked the daemon for this very request, and the dialog must be none the worse.
		codex.Choose("Yes, proceed")
		command := w.PIDOf("sleep 601")
		codex.Expect(rig.Is("working/tool"))

		w.Kill(command)
		codex.UntilShows(rig.CodexAsksToRun)
		codex.Expect(rig.Is("waiting/permission"), rig.Asks("Shell: touch x && sleep 601"), rig.PromptIsNot(first.Prompt))

		codex.Dismiss()
		codex.Expect(rig.Is("idle/interrupted"), codex.UsageAsBilled())
	})
}

func TestCodexAsksToApplyAPatch(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const file = sandbox.Home + "/notes.txt"
		codex := w.StartCodex(rig.Launch{})
		codex.Prompt("Take a note", model.AddFile(file))
		codex.UntilShows(rig.CodexAsksToPatch)
		codex.Expect(rig.Is("waiting/permission"), rig.Asks("Patch: "+file))

		codex.Choose("Yes, proceed")
		w.UntilExists(file)
		codex.Expect(rig.Is("idle/done"))
		codex.ExpectPart("--files", "added +1 1", file)
	})
}

func TestCodexAsksQuestions(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		codex := w.StartCodex(rig.Launch{})
		codex.Prompt("Add a database", model.RequestUserInput("Which database?", "Postgres", "SQLite"))
		codex.UntilShows("Postgres")
		codex.Expect(rig.Is("waiting/question"), rig.AsksAbout("Which database?"))

		codex.Choose("SQLite")
		codex.UntilShows(model.Closing)
		codex.Expect(rig.Is("idle/done"))

		// This kind of question puts "Action Required" in the title too, but holds nothing up.
		carryingOn := model.NewGate()
		codex.Prompt("Add a cache", model.RequestUserInputAsync("Which cache?", "Redis", "None"),
			model.Say("Meanwhile, the schema.").StreamingUntil(carryingOn))
		w.UntilHeld(carryingOn)
		codex.UntilTitled("Action Required")
		codex.Expect(rig.Is("working"), codex.UsageAsBilled())
	})
}

func TestCodexHasASubagentThatAsksPermission(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		searching := model.NewGate()
		w.Model.Script("List every caller", model.EscalatedShell("touch callers").StreamingUntil(searching))
		codex := w.StartCodex(rig.Launch{})
		codex.Prompt("Look into the login", model.SpawnAgent("callers", "List every caller"), model.Say("A subagent is on it."))
		w.UntilHeld(searching)
		codex.UntilShows("A subagent is on it.")
		codex.Expect(rig.Is("working/subagents"), rig.HasSubagent("working"))

		searching.Open()
		codex.UntilShows(rig.CodexAsksToRun)
		codex.Expect(rig.Is("waiting/permission"), rig.Asks("Shell: touch callers"), codex.InItsPane())
		w.ExpectOnly(codex.ID())

		codex.Choose("Yes, proceed")
		w.UntilExists(rig.API + "/callers")
		codex.Expect(rig.Is("idle/done"), codex.UsageAsBilled())
		codex.ExpectPart("--subagents", "1 started · 0 running · 1 finished · room for 3 at once",
			"part of Look into the login task List every caller result "+model.Closing)
		w.ExpectLedgerAsBilled()
	})
}

func TestCodexAsksWhetherToTrustAFolder(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		codex := w.LaunchCodex(rig.Launch{Dir: rig.Untrusted})
		codex.UntilShows("Trust this folder?")
		codex.Expect(rig.Is("waiting/dialog"), codex.InItsPane(), rig.WorksIn(rig.Untrusted))
		w.ExpectOnly(codex.ID())

		codex.Choose("Trust")
		codex.UntilReady()
		codex.Expect(rig.Is("idle"), codex.InItsPane())
		w.ExpectOnly(codex.ID())
	})
}
