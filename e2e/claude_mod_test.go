package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestFlocktopInsideClaude(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const (
			home     = sandbox.Home + "/.claude"
			settings = `{"statusLine": {"type": "command", "command": "printf \"mine: %s\" $(grep -o '\"session_id\":\"[^\"]*' | cut -c15-)"}}`
		)
		w.WriteFile(home+"/settings.json", settings)
		program := w.InstallHooksFromACopy("claude")
		w.Run(program, "hooks", "install", "claude", "--statusline")

		claude := w.StartClaude(rig.Launch{})
		claude.UntilShows("mine: " + claude.SessionID)
		w.Run("claude", "plugin", "validate", home+"/skills/flocktop")

		// Another session leaves three processes, and then waits.
		w.WriteFile(rig.Web+"/serve.sh", `for n in 601 602 603; do setsid sleep $n >/dev/null 2>&1 & done`)
		other := w.StartClaude(rig.Launch{Dir: rig.Web, Args: []string{"--allowedTools", "Bash(sh serve.sh)"}})
		other.Prompt("Start the servers", model.Bash("sh serve.sh"), model.Bash("touch '**x**'"))
		first, second, third := w.PIDOf("sleep 601"), w.PIDOf("sleep 602"), w.PIDOf("sleep 603")
		other.Expect(rig.Asks("Bash: touch '**x**'"), rig.Titled(model.TitleFor("Start the servers")))
		claude.UntilMatches("mine: " + claude.SessionID + " *\n *◆ web: permission")

		requests := w.Model.Requests()
		claude.Submit("/flocktop")
		claude.UntilMatches(`No leftovers(?s:.*)◆ permission web .*\n.*Bash: touch '\*\*x\*\*'(?s:.*)api this session`)
		claude.Press("Escape")
		claude.UntilHides("No leftovers")

		w.Kill(other.PID)
		claude.UntilShows("3 new leftovers")
		claude.UntilMatches(`^✗ 3 leftovers hold \S+ · /flocktop`)
		claude.UntilMatches("mine: .*\n *✗ 3 leftovers hold")

		claude.Submit("/flocktop")
		claude.UntilShows("Leftovers 3")
		claude.TabTo("sleep 602")
		claude.Press("Enter")
		claude.UntilShows("Again to end 1 process")
		claude.Press("Enter")
		claude.UntilShows("Leftovers 2")
		claude.UntilShows("Ended 1 process")
		w.UntilGone(second)

		// One press comes to nothing. Two end what the first showed, and not what has come since.
		claude.Press("Escape")
		claude.UntilHides("Leftovers 2")
		claude.Submit("/flocktop")
		claude.UntilShows("Leftovers 2")
		claude.TabTo("Kill all")
		claude.Press("Enter")
		claude.UntilShows("Again to end 2 processes")
		claude.UntilShows("Kill all")
		w.StillRuns(first)
		w.StillRuns(third)
		claude.Press("Enter")
		claude.UntilShows("Again to end 2 processes")
		w.Run("sh", "-c", fmt.Sprintf("CLAUDE_PID=%d setsid sleep 604 >/dev/null 2>&1 &", other.PID))
		late := w.PIDOf("sleep 604")
		claude.Press("Enter")
		claude.UntilShows("Ended 2 processes")
		w.UntilGone(first)
		w.UntilGone(third)
		claude.UntilShows("New leftover: sleep 604")
		w.StillRuns(late)

		w.Kill(late)
		claude.UntilShows("No leftovers")
		claude.UntilHides("/flocktop to review")
		if now := w.Model.Requests(); now != requests {
			w.Errorf("the pane cost %d requests to the model", now-requests)
		}

		// With flocktop gone, the user's own line stays, and only /flocktop itself tells of it.
		w.Must(os.Remove(program))
		claude = w.StartClaude(rig.Launch{})
		claude.UntilShows("mine: " + claude.SessionID)
		claude.Chat("Hello", "Hello to you.")
		if found := regexp.MustCompile(`(?i).*(flocktop|plugin|error).*`).FindString(claude.Screen()); found != "" {
			w.Errorf("the agent complains: %s", found)
		}
		claude.Submit("/flocktop")
		claude.UntilShows("did not answer")
		if said := w.Flocktop("doctor").Stdout; !strings.Contains(said, "skills/flocktop: installed, but") {
			w.Errorf("doctor says:\n%s", said)
		}

		w.Output("hooks", "remove")
		w.Absent(home + "/skills")
		if now := w.Run("cat", home+"/settings.json"); now != settings {
			w.Errorf("the settings came back as %s", now)
		}
	})
}
