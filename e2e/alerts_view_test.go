package e2e

import (
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestAHooksWatcherHandsOverAndAPaneInViewIsSpared(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.WriteFile("/tmp/heard", "")
		w.WriteFile(alertSettings, `[notify]
command = ["sh", "-c", 'echo "$FLOCKTOP_MESSAGE" | head -1 >>/tmp/heard']`)
		heard := func(want string) {
			w.Helper()
			if got := w.UntilPrints(want, "cat", "/tmp/heard"); got != want+"\n" {
				w.Fatalf("heard %q, want %q", got, want)
			}
		}
		w.Output("hooks", "install")
		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Make files", model.Together(model.Bash("touch a"), model.Bash("touch b")), model.Bash("touch c"))
		heard("Bash: touch a")
		watcher := w.UntilRunning(1, summonedWatcher)[0]

		tmux := claude.Server
		board := tmux.Open(sandbox.Home)
		board.Type("flocktop")
		alertSender(w, watcher)

		tmux.Run("select-window", "-t", claude.Pane.ID)
		w.OpenWindow("tmux", "attach").UntilDrew("touch")
		w.Output("answer", "api", "allow")
		w.UntilGone(watcher)
		claude.Expect(rig.Asks("Bash: touch b"))
		claude.Read()
		claude.Read() // longer than any wait is held
		heard("Bash: touch a")
		tmux.Run("select-window", "-t", board.ID)
		heard("Bash: touch a\nBash: touch b") // left unanswered, it is told after all
		w.Output("answer", "api", "allow")
		heard("Bash: touch a\nBash: touch b\nBash: touch c")
	})
}
