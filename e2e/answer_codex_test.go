package e2e

import (
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// Under its daemon Codex is answered through the socket, and without it by keys.
func inBothModes(t *testing.T, tell func(*rig.World, *rig.Codex)) {
	t.Helper()
	inBothModesWith(t, "", tell)
}

func inBothModesWith(t *testing.T, config string, tell func(*rig.World, *rig.Codex)) {
	t.Helper()
	for name, args := range map[string][]string{"socket": nil, "keys": {"--no-daemon"}} {
		t.Run(name, func(t *testing.T) {
			rig.Story(t, func(w *rig.World) { tell(w, w.StartCodex(rig.Launch{Args: args, Config: config})) })
		})
	}
}

func TestCodexIsAnswered(t *testing.T) {
	inBothModes(t, func(w *rig.World, codex *rig.Codex) {
		const outside = sandbox.Home + "/outside.txt"
		codex.Prompt("Make the files", model.EscalatedShell("touch a"), model.EscalatedShell("touch a"), model.AddFile(outside),
			model.RequestUserInputs(
				model.Question{Text: "Which host?", Labels: []string{"Here", "There"}},
				model.Question{Text: "When?", Labels: []string{"Now", "Later"}}),
			model.EscalatedShell("touch b"))
		first := codex.Expect(rig.Asks("Shell: touch a")).Prompt
		w.Refused("must be answered first", "send", "api", "y")
		w.Output("answer", "api", "allow", "--prompt", first.ID)
		w.UntilExists(rig.API + "/a")

		// Had allow saved a rule, the same command would not ask again.
		codex.Expect(rig.Asks("Shell: touch a"), rig.PromptIsNot(first))
		w.Refused("no longer open", "answer", "api", "allow", "--prompt", first.ID)
		w.Output("answer", "api", "allow")
		codex.Expect(rig.Asks("Patch: " + outside))
		w.Output("answer", "api", "allow")
		w.UntilExists(outside)

		codex.Expect(rig.AsksAbout("Which host?"))
		w.Output("answer", "api", "There", "2")
		codex.Expect(rig.Asks("Shell: touch b"))
		w.Output("answer", "api", "deny")
		codex.Expect(rig.Is("idle/interrupted"))
		w.Absent(rig.API + "/b")
		if record := w.Run("grep", "-rh", "function_call_output", sandbox.Home+"/.codex/sessions"); !strings.Contains(record, "There") || !strings.Contains(record, "Later") {
			w.Errorf("the model was told %s, want There and Later", record)
		}

		codex.Prompt("Ask again", model.RequestUserInput("Which database?", "Postgres", "SQLite"))
		codex.Expect(rig.AsksAbout("Which database?"))
		w.Output("answer", "api", "deny")
		codex.Expect(rig.Is("idle/interrupted"))
	})
}

func TestCodexIsSteeredFromAScript(t *testing.T) {
	inBothModes(t, func(w *rig.World, codex *rig.Codex) {
		steer(w, &codex.Agent)
		w.Output("stop", "api", "--yes")
		w.UntilGone(codex.PID)
		w.UntilPrints("0 1", "tmux", "display-message", "-p", "-t", codex.Pane.ID, "#{alternate_on} #{cursor_flag}")
	})
}

func TestStoppingOneCodexSparesItsDaemonAndTheOthers(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		api, web := w.StartCodex(rig.Launch{}), w.StartCodex(rig.Launch{Dir: rig.Web})
		api.Prompt("Build it all", model.EscalatedShell("sleep 601"))
		w.Model.Script("Make the file", model.EscalatedShell("touch x"))
		web.Prompt("Share the work", model.SpawnAgent("maker", "Make the file"))
		api.Expect(rig.Asks("Shell: sleep 601"))
		w.Output("answer", "api", "allow")
		command := w.PIDOf("sleep 601")

		w.Output("stop", "api", "--yes")
		w.UntilGone(api.PID)
		w.UntilGone(command)

		// The other one's subagent still asks, and can be answered with no terminal at all.
		web.Expect(rig.Asks("Shell: touch x"), web.InItsPane())
		w.Kill(web.PID)
		web.Expect(rig.Asks("Shell: touch x"), rig.NoTerminal)
		w.Output("answer", "web", "allow")
		w.UntilExists(rig.Web + "/x")
	})
}
