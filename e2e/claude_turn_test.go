package e2e

import (
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
)

func TestClaudeGoesThroughATurn(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		claude := w.StartClaude(rig.Launch{})
		claude.Expect(rig.Is("idle"), claude.InItsPane(), rig.Linked("exact"), rig.WorksIn(rig.API), rig.NoTokens)
		w.ExpectOnly(claude.ID())

		thinking := model.NewGate()
		claude.Prompt("Fix the login", model.Bash("sleep 601").StreamingUntil(thinking), model.Say("The login works."))
		w.UntilHeld(thinking)
		claude.Expect(rig.Is("working/model"))

		thinking.Open()
		command := w.PIDOf("sleep 601")
		claude.Expect(rig.Is("working/tool"), rig.LastDid("Bash: sleep 601"), rig.Runs(command))

		w.Kill(command)
		claude.UntilShows("The login works.")
		claude.Expect(rig.Is("idle/done"), rig.Titled(model.TitleFor("Fix the login")), claude.UsageAsBilled())

		claude.Chat("Now the logout", "Should it end every session?")
		claude.Expect(rig.Is("idle/asked"))
	})
}

func TestClaudeIsInterrupted(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		claude := w.StartClaude(rig.Launch{})

		streaming := model.NewGate()
		claude.Prompt("Explain the design", model.Say("It began long ago.").StreamingUntil(streaming))
		claude.UntilShows("It began long ago.")
		claude.Expect(rig.Is("working/model"))
		claude.Press("Escape")
		claude.UntilStatus("idle")
		claude.Expect(rig.Is("idle/interrupted"))

		claude.Chat("Be brief", "It is simple.")
		claude.Expect(rig.Is("idle/done"))

		// Before the first byte, Escape leaves no mark in the transcript.
		silence := model.NewGate()
		claude.Prompt("Think harder", model.Say("Never sent.").SilentUntil(silence))
		w.UntilHeld(silence)
		claude.Expect(rig.Is("working/model"))
		claude.Press("Escape")
		claude.UntilStatus("idle")
		claude.Expect(rig.Is("idle/interrupted"))
	})
}

func TestClaudeMeetsAPIErrors(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		claude := w.StartClaude(rig.Launch{})

		claude.Prompt("Fix the login", model.Fail(429))
		claude.UntilShows(model.Failure)
		claude.Expect(rig.Is("waiting/error"), rig.AsksAbout(model.Failure))

		outage := model.NewGate()
		claude.Prompt("Try again", model.FailUntil(500, outage), model.Say("The login works."))
		claude.UntilShows("retrying")
		claude.Expect(rig.Is("working"))

		outage.Open()
		claude.UntilShows("The login works.")
		claude.Expect(rig.Is("idle/done"), claude.UsageAsBilled())
	})
}

func TestClaudeIsNotWaitingInAMenuOrWhenSuspended(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		claude := w.StartClaude(rig.Launch{})
		claude.Chat("Fix the login", "The login works.")

		claude.Submit("/model")
		claude.UntilStatus("waiting")
		claude.Expect(rig.Is("idle"))
		claude.Dismiss()
		claude.UntilStatus("idle")

		claude.Press("C-z")
		claude.UntilShows("Stopped")
		claude.Expect(rig.Is("idle/suspended"), claude.InItsPane())

		claude.Type("fg")
		claude.Expect(rig.Is("idle/done"))
	})
}
