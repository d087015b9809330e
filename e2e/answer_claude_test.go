package e2e

import (
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
)

func TestAnAnswerReachesItsOwnPromptAndNoOther(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Make the files", model.Bash("touch a"), model.Bash("touch a"), model.Bash("touch b"), model.Bash("touch c"))
		first := claude.Expect(rig.Asks("Bash: touch a")).Prompt
		if printed := w.Output("answer", "api"); !strings.Contains(printed, "Bash: touch a") {
			w.Errorf("answer printed %q, want the prompt", printed)
		}

		// Had allow meant "always", or a switch of mode, the same command would not ask again.
		w.Output("answer", "api", "allow", "--prompt", first.ID)
		w.UntilExists(rig.API + "/a")
		second := claude.Expect(rig.Asks("Bash: touch a"), rig.PromptIsNot(first)).Prompt
		w.Refused("no longer open", "answer", "api", "allow", "--prompt", first.ID)

		var (
			racing sync.WaitGroup
			codes  [4]int
		)
		for i := range codes {
			racing.Go(func() { codes[i] = w.Flocktop("answer", "api", "allow", "--prompt", second.ID).ExitCode })
		}
		racing.Wait()
		if sum := codes[0] + codes[1] + codes[2] + codes[3]; sum != 3*3 {
			w.Errorf("four answers at once gave the exit codes %v, want one 0 and three 3s", codes)
		}
		claude.Expect(rig.Asks("Bash: touch b"))
		w.Refused("must be answered first", "send", "api", "1")

		w.Output("answer", "api", "deny")
		claude.Expect(rig.Is("idle/interrupted"))
		claude.UntilBoxHolds("")
		w.Absent(rig.API + "/b")
		w.Refused("not asking", "answer", "api", "allow")
	})
}

func TestNoKeyGoesAstray(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		thinking := model.NewGate()
		claude := w.StartClaude(rig.Launch{})
		tmux, pane := claude.Server, claude.Pane.ID
		claude.Prompt("Make the file", model.Bash("touch x").SilentUntil(thinking))
		w.UntilHeld(thinking)
		claude.Paste("half a thought")
		claude.UntilBoxHolds("half a thought")
		w.Refused("draft", "send", "api", "Something else")
		thinking.Open()
		claude.UntilShows("Send or clear your message")
		claude.Expect(rig.Asks("Bash: touch x"))
		w.Refused("draft", "answer", "api", "allow")
		claude.UntilBoxHolds("half a thought")
		claude.Press("C-u")
		claude.UntilShows("❯ 1. Yes")

		tmux.Run("copy-mode", "-t", pane)
		w.Refused("copy mode", "answer", "api", "allow")
		claude.Press("q")

		tmux.Run("split-window", "-d", "-h", "-l", "20", "-t", pane, "cat", ";", "set-option", "-w", "-t", pane, "synchronize-panes", "on")
		w.Refused("synchron", "answer", "api", "allow")
		tmux.Run("set-option", "-w", "-t", pane, "synchronize-panes", "off")

		// In both cases the dialog stays on the screen, and the shell has the keys.
		w.Signal(claude.PID, "STOP")
		claude.Expect(rig.Is("idle/suspended"))
		w.Refused("nothing was sent", "answer", "api", "allow")
		w.Refused("suspended", "send", "api", "touch x")
		w.Kill(claude.PID)
		w.Refused("nothing was sent", "answer", claude.ID(), "allow")
		w.Refused("ended", "send", claude.ID(), "touch x")
		w.Absent(rig.API + "/x")
	})
}

func TestClaudesOtherDialogsAreAnswered(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const file = rig.API + "/greeting.txt"
		var tall strings.Builder
		for i := range 70 {
			tall.WriteString("touch f" + strconv.Itoa(i) + "\n")
		}
		tall.WriteString("API_TOKEN=made-up-0123456789 touch last")
		w.WriteFile(file, "hello\n")
		claude := w.StartClaude(rig.Launch{Args: []string{"--permission-mode", "plan"}})
		claude.Prompt("Plan the move",
			model.AskUserQuestion("Which database?", "Postgres", "SQLite"),
			model.AskUserQuestions(
				model.Question{Text: "Which host?", Labels: []string{"Here", "There"}},
				model.Question{Text: "Which extras?", Labels: []string{"Backups", "Metrics", "Replicas"}, Several: true},
				model.Question{Text: "When?", Labels: []string{"Now", "Later"}}),
			model.WritePlan("Move the tables first.\n"), model.ExitPlanMode(),
			model.Read(file), model.Edit(file, "hello", "goodbye"), model.Bash(tall.String()))

		claude.Expect(rig.AsksAbout("Which database?"))
		if result := w.Flocktop("answer", "api", "allow"); result.ExitCode != 2 {
			w.Errorf("allow for a question gave %+v, want exit code 2", result)
		}
		w.Output("answer", "api", "sqlite")
		claude.UntilShows("Which database? → SQLite")
		claude.Expect(rig.AsksAbout("Which extras?"))
		w.Output("answer", "api", "2", "Backups+3", "Later")
		claude.Expect(rig.Is("waiting/plan"))
		w.Output("answer", "api", "allow")

		// Had the plan been approved with a switch to another mode, these would not ask.
		claude.Expect(rig.Asks("Edit: " + file))
		claude.UntilMatches(`There\n.*Backups, Replicas\n.*Later`)
		w.Output("answer", "api", "yes")
		claude.Expect(rig.AsksAbout("API_TOKEN=*** touch last"))
		w.Output("answer", "api", "allow")
		w.UntilExists(rig.API + "/last")
		claude.Expect(rig.Is("idle/done"))
		claude.ExpectPart("--files", "modified +1 -1 1")
		claude.ExpectPart("--commands", "API_TOKEN=*** touch last")
	})
}

func TestTheDialogsOfTwoSubagentsAreToldApart(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.Model.Script("Make the short one", model.Bash("touch a"))
		w.Model.Script("Make the long one", model.Bash("touch ab"))
		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Share the work", model.Agent("Short", "Make the short one"), model.Agent("Long", "Make the long one"))
		claude.UntilShows("1 of 2")

		// A dialog can be up before its call is on disk, and until then the other call seems to be asking.
		shown := "Bash: touch a"
		if strings.Contains(claude.Screen(), "touch ab") {
			shown += "b"
		}
		first := claude.Expect(rig.Asks(shown)).Prompt
		w.Output("answer", "api", "allow", "--prompt", first.ID)
		w.UntilExists(rig.API + "/" + strings.TrimPrefix(first.Text, "Bash: touch "))
		second := claude.Expect(rig.AsksAbout("Bash: touch a"), rig.PromptIsNot(first)).Prompt
		w.Output("answer", "api", "deny", "--prompt", second.ID)
		claude.Expect(rig.Is("idle"))
		w.Absent(rig.API + "/" + strings.TrimPrefix(second.Text, "Bash: touch "))
	})
}

func TestClaudeIsSteeredFromAScript(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		claude := w.StartClaude(rig.Launch{})
		steer(w, &claude.Agent)
		claude.Submit("/model")
		claude.UntilShows("Select model")
		w.Refused("no message box", "send", "api", "Hello")
		claude.Dismiss()

		before := claude.ID()
		w.Output("send", "api", "/clear")
		w.ExpectEnded(before, rig.Is("ended/replaced"))
		w.Refused("--yes", "stop", "api")
		w.Output("stop", "api", "--yes")
		w.UntilGone(claude.PID)
		w.ExpectOnly()
	})
}

// steer sends, waits and interrupts, which is the same for every agent.
func steer(w *rig.World, agent *rig.Agent) {
	w.Helper()
	long := "Read this; $(touch x) 'and' \"this\"\n\n" + strings.Repeat("日本語 and more of it\n", 90) + "The very end"
	w.Model.Script("The very end", model.Say("I have read it."))
	w.Output("send", "api", long)
	if state := w.Output("wait", "api", "--for", "idle,waiting"); state != "idle\n" {
		w.Errorf("wait printed %q, want idle", state)
	}
	if said := w.Show("api").LastAction; said != "I have read it." {
		w.Errorf("after wait the last action is %q, want the reply", said)
	}
	w.Refused("no turn", "interrupt", "api")

	thinking := model.NewGate()
	w.Model.Script("Think it over", model.Say("Thinking.").StreamingUntil(thinking))
	w.Model.Script("And then this", model.Say("That came second."))
	w.Output("send", "api", "Think", "it", "over")
	w.UntilHeld(thinking)
	if result := w.Flocktop("wait", "api", "--for", "idle", "--timeout", "1ms"); result.ExitCode != 4 {
		w.Errorf("a wait that ran out gave %+v, want exit code 4", result)
	}
	w.Output("send", "api", "And then this")
	thinking.Open()
	agent.Expect(rig.Is("idle/done"), rig.LastDid("That came second."))

	endless := model.NewGate()
	w.Model.Script("Never finish", model.Say("Still thinking.").StreamingUntil(endless))
	w.Output("send", "api", "Never finish")
	w.UntilHeld(endless)
	agent.Expect(rig.Is("working/model"), rig.LastDid(""))
	w.Output("interrupt", "api")
	agent.Expect(rig.Is("idle/interrupted"))

	w.Model.Script("Do this instead", model.Say("I did that instead."))
	w.Output("send", "api", "Do this instead")
	agent.Expect(rig.Is("idle/done"), rig.LastDid("I did that instead."))
}

func TestABackgroundClaudeIsStoppedThroughItsDaemon(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.Model.Script("Make the file", model.Bash("touch x"))
		claude := w.StartBackgroundClaude("Make the file")
		claude.Expect(rig.Asks("Bash: touch x"))
		w.Refused("detached", "answer", "api", "allow")
		w.Output("stop", "api", "--yes")
		w.UntilGone(claude.PID)
		w.ExpectOnly()
	})
}
