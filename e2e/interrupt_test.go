package e2e

import (
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestClaudeInVimModeIsInterruptedBesideItsSubagent(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.WriteFile(sandbox.Home+"/.claude/settings.json", `{"editorMode": "vim"}`)
		claude := w.StartClaude(rig.Launch{})
		claude.UntilShows("-- INSERT --")
		helping, thinking := model.NewGate(), model.NewGate()
		w.Model.Script("Help out", model.Say("Helping.").StreamingUntil(helping))
		claude.Prompt("Share the work", model.Agent("Helper", "Help out"), model.Say("Thinking.").StreamingUntil(thinking))
		w.UntilHeld(helping)
		w.UntilHeld(thinking)
		claude.UntilShows("Thinking.")
		claude.Paste("half a thought")
		claude.UntilBoxHolds("half a thought")

		w.Output("interrupt", "api")
		claude.UntilShows("Interrupted")
		claude.UntilBoxHolds("half a thought")
		claude.Expect(rig.Is("working/subagents"))
		w.Refused("background subagents", "interrupt", "api")
	})
}
