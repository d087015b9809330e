package e2e

import (
	"errors"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestClaudeIsMessagedAndAnsweredInNeovimAndKitty(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.Need("nvim", "neovim")
		w.Need("kitty", "kitty libgl1-mesa-dri")
		display := w.StartX11()
		// Its shell has all that Claude Code needs to reach the model.
		first := w.StartClaude(rig.Launch{})
		w.Kill(first.PID)
		first.Reclaim()

		const claude = "claude --permission-mode manual"
		for _, terminal := range []struct {
			kind, location string
			command        []string
		}{
			{"neovim", "nvim:1", []string{"nvim", "--clean", "+terminal exec " + claude, "+autocmd TermClose * qall!"}},
			{"kitty", "kitty:1", []string{"env", display, "kitty", "-o", "allow_remote_control=socket-only",
				"--listen-on", "unix:" + sandbox.Home + "/kitty.sock", "sh", "-c", "exec " + claude}},
		} {
			first.Type(terminal.command...)
			var session rig.Session
			w.Until(func() error {
				sessions := w.List().Sessions
				if len(sessions) != 1 {
					return errors.New("there is not just one session")
				}
				session = sessions[0]
				return errors.Join(rig.Is("idle")(session), rig.In(terminal.kind, terminal.location)(session))
			})
			prompt := "Make a file in " + terminal.kind
			w.Model.Script(prompt, model.Bash("touch "+terminal.kind))
			w.UntilPrints("", "flocktop", "send", session.ID, prompt)
			w.ExpectSession(session.ID, rig.Is("waiting/permission"))
			w.UntilPrints("", "flocktop", "answer", session.ID, "allow")
			w.UntilExists(rig.API + "/" + terminal.kind)
			w.Kill(*session.PID)
			first.UntilShows("shell>")
			first.Reclaim()
		}
	})
}
