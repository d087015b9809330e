package e2e

import (
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
)

func TestClaudeLeavesAServerRunning(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.WriteFile(rig.API+"/server.js", `require("http").createServer().listen(5173, "127.0.0.1")`)
		claude := w.StartClaude(rig.Launch{Args: []string{"--allowedTools", "Bash"}})
		claude.Prompt("Start the server", model.BackgroundBash("node server.js"))
		server := w.PIDOf("node server.js")
		claude.UntilStatus("shell")
		claude.Expect(rig.Is("idle/background"), rig.Runs(server), rig.ListensOn(5173))
		claude.ExpectPart("--commands", "● node server.js running · background")

		w.Kill(server)
		claude.UntilStatus("idle")
		claude.Expect(rig.Is("idle/done"), rig.DoesNotRun(server), rig.ListensOn())
		claude.ExpectPart("--commands", "✗ node server.js exit 137 · background")
	})
}

func TestClaudeHasASubagentThatAsksPermission(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		searching := model.NewGate()
		w.Model.Script("List every caller", model.Bash("touch callers").StreamingUntil(searching))
		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Look into the login", model.Agent("Find the callers", "List every caller"),
			model.Say("A subagent is on it."), model.Say("The subagent found three."))
		w.UntilHeld(searching)
		claude.UntilShows("A subagent is on it.")
		claude.Expect(rig.Is("working/subagents"), rig.HasSubagent("working"))

		searching.Open()
		claude.UntilShows(rig.ClaudeAsksPermission)
		claude.Expect(rig.Is("waiting/permission"), rig.Asks("Bash: touch callers"))
		w.ExpectOnly(claude.ID())

		claude.Choose("Yes")
		claude.UntilShows("The subagent found three.")
		claude.Expect(rig.Is("idle/done"), rig.HasSubagent("ended"), claude.UsageAsBilled())
		claude.ExpectPart("--subagents", "1 started · 0 running · 1 finished",
			"part of Look into the login task List every caller result "+model.Closing)
		w.ExpectShown([]string{claude.ID(), "--subagent", "general-purpose", "--commands"}, "✓ touch callers exit 0")
		w.ExpectLedgerAsBilled()
	})
}

func TestClaudeRunsInPrintMode(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		streaming := model.NewGate()
		w.Model.Script("Sum up the changes", model.Say("Nothing changed.").StreamingUntil(streaming))
		claude := w.LaunchClaude(rig.Launch{Args: []string{"-p", "Sum up the changes"}})
		w.UntilHeld(streaming)
		claude.UntilStatus("busy")
		claude.Expect(rig.Is("working/model"), claude.InItsPane())

		streaming.Open()
		w.UntilGone(claude.PID)
		w.ExpectEnded(claude.ID(), rig.Is("ended/exited"), claude.UsageAsBilled())
		claude.ExpectPart("--conversation", "you Sum up the changes", "claude Nothing changed.")
		w.ExpectLedgerAsBilled()
	})
}

func TestClaudeRunsDetached(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.Model.Script("Make the file", model.Bash("touch x"))
		claude := w.StartBackgroundClaude("Make the file")
		claude.Expect(rig.Is("waiting/permission"), rig.Asks("Bash: touch x"), rig.NoTerminal)
		// Its daemon, terminal host and spare are all processes of the same program.
		w.ExpectOnly(claude.ID())
	})
}
