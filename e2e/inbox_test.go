package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestAnAgentIsAnsweredNamedHiddenAndStoppedFromTheBoard(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		board := w.Tmux(rig.DefaultServer).Open(sandbox.Home)
		board.Type("flocktop")
		press := func(key string) {
			board.Read()
			board.Press(key)
		}
		claude := w.StartClaude(rig.Launch{})

		claude.Prompt("Make the file", model.Bash("touch allowed"))
		board.UntilShows("a allow once")
		press("a")
		w.UntilExists(filepath.Join(w.Show(claude.ID()).Cwd, "allowed"))
		board.UntilMatches(`done.*claude +api`)

		w.Model.Script("Pick a colour", model.AskUserQuestion("Which colour?", "Red", "Blue"), model.Say("Painted."))
		press("m")
		board.UntilShows("Message to")
		board.Paste("Pick a colour")
		board.Press("Enter")
		board.UntilShows("1-2 choose")
		press("2")
		claude.UntilMatches(`Which colour\?.*Blue`)
		board.UntilShows("Painted.")

		press("n")
		board.UntilShows("Name for")
		board.Paste("painter")
		board.Press("Enter")
		board.UntilMatches(`api.*painter`)
		claude.Clear()
		w.Until(func() error {
			if id := w.Show("painter").ID; id != claude.ID() {
				return fmt.Errorf("the name is on %s, want %s", id, claude.ID())
			}
			return nil
		})
		claude.Expect(rig.Is("idle"))

		press("H")
		board.UntilShows("Every session is hidden")
		if ids := w.List().IDs(); len(ids) > 0 {
			w.Errorf("%q is still listed", ids)
		}
		claude.Prompt("Are you there?")
		board.UntilMatches(`done.*api.*painter`)

		press("x")
		board.UntilShows("Stop claude in api (painter)?")
		press("x")
		board.UntilShows("No agent sessions")
	})
}
