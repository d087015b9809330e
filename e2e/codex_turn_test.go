package e2e

import (
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
)

func TestCodexGoesThroughATurn(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		codex := w.StartCodex(rig.Launch{})
		// The port on which Codex serves its own tools is none of the user's.
		codex.Expect(rig.Is("idle"), codex.InItsPane(), rig.Linked("exact"), rig.WorksIn(rig.API), rig.NoTokens, rig.ListensOn())

		thinking := model.NewGate()
		codex.Prompt("Fix the login", model.Shell("sleep 601").StreamingUntil(thinking), model.Say("The login works."))
		w.UntilHeld(thinking)
		codex.Expect(rig.Is("working/model"))

		thinking.Open()
		command := w.PIDOf("sleep 601")
		// The daemon is this terminal's child, but serves them all.
		codex.Expect(rig.Is("working/tool"), rig.LastDid("Shell: sleep 601"), rig.Runs(command), rig.DoesNotRun(codex.DaemonPID()))
		// Neither Codex's sandbox, a process named codex, nor the thread that names this one is a session.
		codex.UntilTitled(model.TitleFor("Fix the login"))
		w.ExpectOnly(codex.ID())

		w.Kill(command)
		codex.UntilShows("The login works.")
		codex.Expect(rig.Is("idle/done"), rig.Titled(model.TitleFor("Fix the login")), codex.UsageAsBilled())
		codex.ExpectPart("--timeline", "❯ Fix the login", "✗ Shell: sleep 601 exit 137", "» The login works.")

		codex.Chat("Now the logout", "Should it end every session?")
		codex.Expect(rig.Is("idle/asked"))

		codex.Prompt("Explain the design", model.Say("It began long ago.").StreamingUntil(model.NewGate()))
		codex.UntilShows("It began long ago.")
		codex.Press("Escape")
		codex.Expect(rig.Is("idle/interrupted"))
	})
}

func TestCodexMeetsAPIErrors(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		codex := w.StartCodex(rig.Launch{})
		codex.Prompt("Fix the login", model.Fail(400))
		codex.UntilShows(model.Failure)
		codex.Expect(rig.Is("waiting/error"), rig.AsksAbout(model.Failure))

		codex.Chat("Try again", "The login works.")
		codex.Expect(rig.Is("idle/done"))

		codex.Prompt("Now the logout", model.Fail(429))
		codex.UntilShows("usage limit")
		codex.Expect(rig.Is("waiting/error"), rig.AsksAbout("usage limit"), codex.UsageAsBilled())
	})
}

func TestCodexLeavesATerminalRunning(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		codex := w.StartCodex(rig.Launch{})
		codex.Prompt("Watch the files", model.BackgroundTerminal("sleep 601"))
		command := w.PIDOf("sleep 601")
		codex.UntilShows(model.Closing)
		codex.Expect(rig.Is("idle/background"), rig.Runs(command))
		codex.ExpectPart("--commands", "● sleep 601 running · background")

		w.Kill(command)
		codex.Expect(rig.Is("idle/done"), rig.DoesNotRun(command))
		codex.ExpectPart("--commands", "✗ sleep 601 exit 137 · background")
	})
}
