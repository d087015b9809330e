package e2e

import (
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestJumpMovesOnlyTheClientThatAsked(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		tmux := w.Tmux(rig.DefaultServer)
		tmux.Open(sandbox.Home)
		claude := w.StartClaude(rig.Launch{})
		if got := w.Flocktop("jump"); got.ExitCode != 1 || !strings.Contains(got.Stderr, "no session is waiting") {
			w.Errorf("with nothing waiting: %+v", got)
		}
		claude.Chat("Fix the login", "The login works.")
		w.UntilPrints(`"unseen":true`, "flocktop", "list", "--json")

		// One client already has the agent's session open, and is the easier one to move.
		w.OpenWindow("tmux", "attach", "-t", "work")
		w.UntilPrints("work", "tmux", "list-clients")
		mine := w.OpenWindow("tmux", "new-session", "-s", "mine")
		w.UntilPrints("mine", "tmux", "list-clients")
		if got := w.Output("focus", "--json", "api"); !strings.Contains(got, `"session":"`+claude.ID()+`","exact":false,"message":"went to work:1.0, but`) {
			w.Errorf("focus --json printed %s", got)
		}
		tmux.Run("select-window", "-t", "work:0")
		w.UntilPrints(`"unseen":false`, "flocktop", "list", "--json")

		claude.Prompt("Make the file", model.Bash("touch x"))
		claude.Expect(rig.Is("waiting/permission"))
		myTTY := tmux.Run("list-clients", "-t", "mine", "-F", "#{client_tty}")
		arrives := func() {
			w.Helper()
			w.UntilPrints(myTTY+" "+claude.Pane.ID, "tmux", "list-clients", "-F", "#{client_tty} #{pane_id}")
			tmux.Run("switch-client", "-c", myTTY, "-t", "mine")
		}
		tmux.Run("bind-key", "j", "run-shell", "-b", "flocktop jump >/dev/null")
		mine.Send("\x02j")
		arrives()

		tmux.Run("bind-key", "a", "display-popup", "-E", "-w", "90%", "-h", "80%", "flocktop --popup")
		mine.Send("\x02a")
		popup := w.PIDOf("flocktop --popup")
		mine.UntilDrew("touch x")
		claude.Read()
		mine.Send("\r")
		w.UntilGone(popup)
		arrives()
	})
}
