package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// prints waits until a command's output holds some texts, in this order.
func prints(w *rig.World, command string, texts ...string) {
	w.Helper()
	w.Until(func() error {
		result := w.Flocktop(strings.Fields(command)...)
		rest := result.Stdout
		for _, text := range texts {
			var found bool
			if _, rest, found = strings.Cut(rest, text); !found {
				return fmt.Errorf("%s does not print %q: %+v", command, text, result)
			}
		}
		return nil
	})
}

// recordedWaits waits until the journal has so many waits, and so many of them open.
func recordedWaits(w *rig.World, count, open int) {
	w.Helper()
	w.Until(func() error {
		var stats struct{ Total struct{ Count, Open int } }
		w.Must(json.Unmarshal([]byte(w.Output("stats", "--json")), &stats))
		if stats.Total.Count != count || stats.Total.Open != open {
			return fmt.Errorf("the waits are %+v, want %d with %d open", stats.Total, count, open)
		}
		return nil
	})
}

// resumeAcrossHomes ends two Claudes, of which the second waits, and brings each back from the other's shell.
func resumeAcrossHomes(w *rig.World, personal, work *rig.Claude) {
	w.Helper()
	w.WriteFile(alertSettings, "[notify]\ndesktop = 'off'\nterminal = 'off'\n")
	personal.Server.Open(sandbox.Home).Type("flocktop", "watch")
	recordedWaits(w, 1, 1)
	personal.Exit()
	w.Kill(work.PID)
	recordedWaits(w, 1, 0)
	prints(w, "digest", "1 failed", work.SessionID[28:], "crashed · Bash: touch x", "1 finished", "The login works.", "1 wait")
	prints(w, "search LOGIN works", personal.SessionID[28:], "reply", "The login works.")

	work.Press("C-c")
	work.Type("reset")
	work.Type("cd", "/")
	work.Type("flocktop", "resume", personal.SessionID[:8])
	personal.Type("cd", "/")
	personal.Type("flocktop", "resume", work.SessionID[:8])
	w.ExpectSession(personal.ID(), rig.Is("idle"), rig.In("tmux", work.Location), rig.WorksIn(rig.API))
	w.ExpectSession(work.ID(), rig.Is("idle"), rig.In("tmux", personal.Location), rig.WorksIn(rig.API))
	work.UntilShows("The login works.")

	if again := w.Flocktop("resume", personal.SessionID); !strings.Contains(again.Stdout+again.Stderr, "still running") {
		w.Errorf("a second resume: %+v", again)
	}
	w.ExpectOnly(personal.ID(), work.ID())
}

func TestCodexFailsIsFoundAndIsResumedInItsOwnHome(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		codex := w.StartCodex(rig.Launch{Home: sandbox.Home + "/codex at work", Dir: rig.Web, Args: []string{"--no-daemon"}})
		thinking := model.NewGate()
		codex.Prompt("Prüfe die Größe", model.Shell("false"), model.Shell("exit 2"), model.Shell("exit 3"), model.Say("It cannot be done.").SilentUntil(thinking))
		w.UntilHeld(thinking)
		prints(w, "list", "3 failures")
		thinking.Open()
		codex.UntilShows("It cannot be done.")
		codex.Expect(rig.Is("idle/done"))
		codex.Submit("/quit")
		w.UntilGone(codex.PID)

		prints(w, "list --json", `"sessions":[]`, `"window":"5h"`, `"used_percent":61.5`)
		prints(w, "usage", "Plan limits", "codex", "5h", "62%", "resets")
		prints(w, "search GRÖßE", "web", "prompt", "Prüfe die Größe")
		shell := codex.Server.Open(sandbox.Home, "CODEX_HOME="+sandbox.Home+"/another")
		shell.Type("sh", "-c", strings.TrimSpace(w.Output("resume", "--print", "web")))
		shell.UntilShows("It cannot be done.")
		w.ExpectSession(codex.ID(), rig.Is("idle"), rig.WorksIn(rig.Web), rig.In("tmux", shell.Location))
	})
}
