package e2e

import (
	"fmt"
	"testing"

	"github.com/flocktop/flocktop/e2e/rig"
)

func TestCodexKeepsItsNameAndStaysHiddenUntilItWorks(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		codex := w.StartCodex(rig.Launch{})
		codex.Expect()
		w.Output("name", "api", "painter")
		isNamed := func() error {
			if id := w.Show("painter").ID; id != codex.ID() {
				return fmt.Errorf("the name is on %s, want %s", id, codex.ID())
			}
			return nil
		}
		codex.Chat("Paint it", "Painted.")
		codex.Expect(rig.Is("idle/done"))
		w.Until(isNamed)

		w.Output("hide", "painter")
		if ids := w.List().IDs(); len(ids) > 0 {
			w.Errorf("%q is still listed", ids)
		}
		codex.Chat("Are you there?", "Still here.")
		w.ExpectOnly(codex.ID())

		codex.New()
		codex.Chat("Begin again", "Begun.")
		w.Until(isNamed)
	})
}
