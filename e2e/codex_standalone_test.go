package e2e

import (
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
)

func TestCodexRunsWithoutItsDaemon(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		codex := w.StartCodex(rig.Launch{Args: []string{"--no-daemon"}})
		codex.Expect(rig.Is("idle"), codex.InItsPane(), rig.Linked("exact"))

		// The rollout is the same before and after the approval. Only the pane's title tells.
		codex.Prompt("Build it all", model.EscalatedShell("touch x && sleep 601"))
		codex.UntilShows(rig.CodexAsksToRun)
		codex.Expect(rig.Is("waiting/permission"), rig.Asks("Shell: touch x && sleep 601"))

		codex.Choose("Yes, proceed")
		command := w.PIDOf("sleep 601")
		codex.Expect(rig.Is("working/tool"), rig.Runs(command), codex.UsageAsBilled())
		w.ExpectOnly(codex.ID())

		w.Kill(codex.PID)
		w.ExpectEnded(codex.ID(), rig.Is("ended"), codex.UsageAsBilled())
	})
}

func TestCodexRunsExec(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		streaming := model.NewGate()
		w.Model.Script("Sum up the changes", model.Say("Nothing changed.").StreamingUntil(streaming))
		codex := w.LaunchCodex(rig.Launch{Args: []string{"exec", "Sum up the changes"}})
		w.UntilHeld(streaming)
		codex.UntilThreadBegins()
		codex.Expect(rig.Is("working/model"), codex.InItsPane(), rig.Linked("exact"))
		w.ExpectOnly(codex.ID())

		streaming.Open()
		w.UntilGone(codex.PID)
		w.ExpectEnded(codex.ID(), rig.Is("ended"), codex.UsageAsBilled())
		w.ExpectLedgerAsBilled()
	})
}
