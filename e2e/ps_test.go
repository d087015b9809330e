package e2e

import (
	"strconv"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
)

// The agent's hooks read processes natively here, as they do on a Mac whose check has failed.
func TestClaudeThroughPSAndLsof(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.Need("ps", "procps")
		w.Need("lsof", "lsof")
		w.InstallHooksFromACopy("claude")
		claude := w.StartClaude(rig.Launch{})
		w.Setenv("FLOCKTOP_PROCESSES", "ps")
		w.RestartWatcher()
		if report := w.Flocktop("doctor").Stdout; !strings.Contains(report, "through ps and lsof") {
			w.Errorf("doctor does not name the reader:\n%s", report)
		}

		w.WriteFile(rig.API+"/serve.js", `require("net").createServer().listen(4173, "127.0.0.1")`)
		claude.Prompt("Serve the page", model.Bash("setsid node serve.js >/dev/null 2>&1 &"))
		claude.Expect(rig.Is("waiting/permission"), rig.Linked("exact"), rig.WorksIn(rig.API), claude.InItsPane())
		w.Output("answer", claude.ID(), "allow")
		server := rig.Leftover{PID: w.PIDOf("node serve.js"), Session: claude.ID(), Title: model.TitleFor("Serve the page"), Reason: "session-ended", Certain: true}
		claude.Expect(rig.Is("idle/done"), rig.Runs(server.PID), rig.ListensOn(4173), claude.UsageAsBilled())
		claude.Exit()
		w.ExpectLeftovers(server)

		pid := strconv.Itoa(server.PID)
		w.Run("env", "FLOCKTOP_PROCESSES=", "flocktop", "keep", pid)
		w.Refused("you keep", "kill", pid, "--yes")
		w.Output("keep", "--undo", pid)
		w.Output("kill", "--all", "--yes")
		w.NoneRuns("node serve.js")
	})
}
