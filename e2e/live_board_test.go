package e2e

import (
	"fmt"
	"strings"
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

		for _, shown := range []string{`(?s)you +Make the file.*● live`, `✓ Bash: touch x`, `✓ touch x`, `(?s)Final answer.*Files changed`} {
			board.Press("Tab")
			board.UntilMatches(shown)
		}
		board.Press("u")
		board.UntilMatches(`(?s)API equivalent.*claude +<?\$0\.\d\d`)

		// A pane with no agent is previewed and gone to, while another server hangs.
		shell := tmux.Open(sandbox.Home)
		shell.Type("printf", `%s=%s\n`, "API_KEY", "fakefakefake")
		hung := w.Tmux("hung")
		hung.Open(sandbox.Home)
		listed := w.Output("terminals", "--json")
		if !strings.Contains(listed, `"name":"hung"`) || !strings.Contains(listed, `"agent":"claude","state":"idle"`) {
			w.Errorf("terminals --json printed %s", listed)
		}
		pid := hung.PID()
		w.Signal(pid, "STOP")
		board.Press("t")
		board.UntilMatches(`(?s)idle +claude.*tmux desktop`)
		board.Press("j")
		board.UntilShows("API_KEY=***")
		board.Press("Enter")
		terminal.UntilShows("API_KEY=fakefakefake")
		board.Press("G")
		board.UntilMatches(`tmux hung +list-panes timed out`)
		w.Signal(pid, "CONT")

		board.Press("q", "q")
		board.UntilShows("shell>")
	})
}
