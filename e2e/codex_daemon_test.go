package e2e

import (
	"os"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestCodexTerminalsInOneFolderAreToldApart(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		first := w.StartCodex(rig.Launch{})
		first.Expect(rig.Is("idle"))
		second := w.StartCodex(rig.Launch{})

		// The same prompt gives both the same title. The daemon, and so each command, has the first one's TMUX_PANE.
		first.Chat("Fix the login", "The login works.")
		second.Prompt("Fix the login", model.Shell("sleep 601"))
		command := w.PIDOf("sleep 601")
		first.Expect(rig.Is("idle/done"), first.InItsPane(), rig.Linked("exact"), rig.DoesNotRun(command), first.UsageAsBilled())
		second.Expect(rig.Is("working/tool"), second.InItsPane(), rig.Linked("exact"), rig.Runs(command))
		w.ExpectOnly(first.ID(), second.ID())

		// The daemon takes its name from its first client, and watch has been running since before it started.
		for _, codex := range []*rig.Codex{first, second} {
			if got := codex.Originator(); got != "codex-tui" {
				w.Errorf("the originator of %s is %q, want codex-tui", codex.ID(), got)
			}
		}
	})
}

func TestCodexStartsANewThread(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		codex := w.StartCodex(rig.Launch{})
		codex.Chat("Fix the login", "The login works.")
		codex.Expect(rig.Is("idle/done"))

		// The daemon keeps the old thread loaded, and tied to this terminal, for another minute.
		oldID, oldUsage := codex.ID(), codex.UsageAsBilled()
		codex.New()
		codex.Expect(rig.Is("idle"), codex.InItsPane(), rig.NoTokens)
		w.ExpectEnded(oldID, rig.Is("ended/replaced"), oldUsage)
		w.ExpectOnly(codex.ID())
		w.ExpectLedgerAsBilled()
	})
}

func TestCodexCountsTokensThroughAFork(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		sol := rig.Price{Input: 2, CacheWrite: 2.5, CacheRead: 0.1, Output: 10}
		original := w.StartCodex(rig.Launch{})
		original.Prompt("Read everything", model.Shell("echo all of it"), model.Say("It was long.").WithPromptOf(150_000))
		original.UntilShows("It was long.")
		original.Expect(rig.Is("idle/done"))
		// Codex leaves the first 12,000 tokens out of its percentage.
		context := rig.Context{Used: w.Model.LastReply(original.SessionID).Total(), Window: 475_000, Percent: 30}
		original.Expect(rig.UsesModel("gpt-6.2-sol"), original.UsageAsBilled(), rig.Costs(sol), rig.HasContext(context))

		fork := w.StartCodex(rig.Launch{Args: []string{"fork", original.SessionID}})
		fork.Chat("Try another way", "That works too.")
		fork.Expect(rig.Is("idle/done"), fork.InItsPane(), fork.UsageAsBilled())
		original.Expect(original.InItsPane(), original.UsageAsBilled())
		w.ExpectLedgerAsBilled()
	})
}

func TestCodexOutlivesItsTerminal(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		thinking := model.NewGate()
		codex := w.StartCodex(rig.Launch{})
		codex.Prompt("Make the file", model.EscalatedShell("touch x").StreamingUntil(thinking))
		w.UntilHeld(thinking)
		codex.Expect(rig.Is("working/model"), codex.InItsPane())

		w.Kill(codex.PID)
		codex.Expect(rig.Is("working/model"), rig.NoProcess, rig.NoTerminal)

		thinking.Open()
		codex.Expect(rig.Is("waiting/permission"), rig.Asks("Shell: touch x"), rig.NoProcess, rig.NoTerminal)
		w.ExpectOnly(codex.ID())
	})
}

func TestCodexIsFollowedWithoutItsSocket(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		codex := w.StartCodex(rig.Launch{})
		codex.Chat("Fix the login", "The login works.")
		codex.UntilTitled(model.TitleFor("Fix the login"))
		w.Must(os.Remove(codex.SocketLink()))
		w.RestartWatcher() // the old one is connected already
		codex.Expect(rig.Is("idle/done"), codex.InItsPane(), rig.Linked("inferred"))

		codex.Prompt("Make the file", model.EscalatedShell("touch x"))
		codex.UntilShows(rig.CodexAsksToRun)
		codex.Expect(rig.Is("waiting/permission"), rig.Asks("Shell: touch x"), codex.InItsPane(), rig.Linked("inferred"))

		codex.Choose("Yes, proceed")
		codex.UntilShows(model.Closing)
		codex.Expect(rig.Is("idle/done"), codex.UsageAsBilled())
	})
}

func TestCodexIsFoundInAnyHome(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		personal := w.StartCodex(rig.Launch{})
		work := w.StartCodex(rig.Launch{Home: sandbox.Home + "/.codex-work", Dir: rig.Web})
		personal.Chat("Fix the login", "The login works.")
		work.Prompt("Make the file", model.EscalatedShell("touch x"))
		work.UntilShows(rig.CodexAsksToRun)

		personal.Expect(rig.Is("idle/done"), personal.InItsPane(), rig.Linked("exact"), personal.UsageAsBilled())
		work.Expect(rig.Is("waiting/permission"), work.InItsPane(), rig.Linked("exact"), rig.WorksIn(rig.Web), work.UsageAsBilled())
		w.ExpectOnly(personal.ID(), work.ID())
		w.ExpectLedgerAsBilled()
	})
}

func TestASideChatOrASuspendedCodexCostsNoSessionItsPane(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		api, web := w.StartCodex(rig.Launch{}), w.StartCodex(rig.Launch{Dir: rig.Web})
		api.Chat("Fix the login", "The login works.")
		web.Chat("Fix the page", "The page works.")
		w.Model.Script("What is a nonce", model.Say("A number used once."))
		api.Submit("/side What is a nonce")
		api.UntilShows("A number used once.")
		api.Expect(rig.Is("idle/done"), api.InItsPane(), rig.HasSubagent("ended"))

		// The daemon asks the client for its port, and a stopped one does not say.
		w.Signal(web.PID, "STOP")
		web.Expect(rig.Is("idle/suspended"), web.InItsPane())
		api.Expect(api.InItsPane(), rig.Linked("exact"))
		w.ExpectOnly(api.ID(), web.ID())
	})
}
