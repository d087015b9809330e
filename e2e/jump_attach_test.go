package e2e

import (
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestJumpAttachesADetachedClaude(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.Model.Script("Make the file", model.Bash("touch x"))
		claude := w.StartBackgroundClaude("Make the file")
		claude.Expect(rig.Is("waiting/permission"), rig.NoTerminal)
		if got := w.Flocktop("jump"); got.ExitCode != 1 || !strings.Contains(got.Stderr, "claude attach ") {
			w.Errorf("with no terminal of its own: %+v", got)
		}

		// Outside tmux, it takes the terminal that asked.
		shell := claude.Server.Open(sandbox.Home)
		shell.Type("env", "-u", "TMUX", "flocktop", "jump")
		shell.UntilShows(rig.ClaudeAsksPermission)
		claude.Expect(rig.In("tmux", shell.Location))
		claude.Server.Run("respawn-pane", "-k", "-t", shell.ID)
		claude.Expect(rig.NoTerminal)

		w.OpenWindow("tmux", "attach")
		w.UntilPrints("work", "tmux", "list-clients")
		claude.Type("flocktop", "jump")
		w.UntilPrints(rig.ClaudeAsksPermission, "tmux", "capture-pane", "-p", "-t", "work:")
		claude.Expect(rig.In("tmux", "work:2.0"))
	})
}

func TestJumpResumesACodexThatLostItsTerminal(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		codex := w.StartCodex(rig.Launch{})
		codex.Prompt("Make the file", model.EscalatedShell("touch x"))
		codex.Expect(rig.Is("waiting/permission"))
		w.Kill(codex.PID)
		codex.Expect(rig.Is("waiting/permission"), rig.NoTerminal)

		w.OpenWindow("tmux", "attach")
		w.UntilPrints("work", "tmux", "list-clients")
		codex.Server.Open(sandbox.Home).Type("flocktop", "jump")
		w.UntilPrints(rig.CodexAsksToRun, "tmux", "capture-pane", "-p", "-t", "work:")
		codex.Expect(rig.Is("waiting/permission"), rig.In("tmux", "work:2.0"))
	})
}
