package e2e

import (
	"fmt"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestTheBoardShowsAWaitAndEnterGoesThere(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		tmux := w.Tmux(rig.DefaultServer)
		board := tmux.Open(sandbox.Home)
		board.Type("flocktop")
		claude := w.StartClaude(rig.Launch{})
		board.UntilMatches(`claude +api`)

		// The user's terminal is a pane of another server, with a real client attached to the first.
		terminal := w.Tmux("desktop").Open(sandbox.Home)
		terminal.Type("env", "-u", "TMUX", "tmux", "attach")
		terminal.UntilMatches(`claude +api`)

		claude.Prompt("Make the file", model.Bash("touch x"))
		terminal.UntilMatches(`permission.*claude +api.*Bash: touch x`)

		terminal.Read()
		terminal.Press("Enter")
		w.Until(func() error {
			if viewed := tmux.Run("list-clients", "-F", "#{pane_id}"); viewed != claude.Pane.ID {
				return fmt.Errorf("the user looks at pane %s, want %s", viewed, claude.Pane.ID)
			}
			return nil
		})
		terminal.UntilShows(rig.ClaudeAsksPermission)

		claude.Choose("Yes")
		board.UntilMatches(`done.*claude +api`)

		board.Press("q")
		board.UntilShows("shell>")
	})
}
