package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestCopilot(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const home = sandbox.Home + "/work-copilot"
		first := w.StartCopilot(rig.Launch{Home: home})
		copilotIsAnswered(w, first)
		oneCopilotHoldsSeveralSessions(w, home, first)

		w.Output("stop", first.ID(), "--yes")
		w.ExpectEnded(first.ID(), rig.Is("ended"), first.UsageAsBilled())
		w.ExpectLedgerAsShown()
	})
}

func copilotIsAnswered(w *rig.World, copilot *rig.Copilot) {
	copilot.Expect(rig.Is("idle"), rig.Linked("exact"), copilot.InItsPane(), rig.WorksIn(rig.API), rig.NoTokens)

	thinking := model.NewGate()
	w.Model.Script("List the callers", model.CopilotCreate(rig.API+"/b"), model.Say("There are three."))
	w.Model.Script("Make the files", model.CopilotShell("touch a").SilentUntil(thinking), model.CopilotShell("touch a"),
		model.CopilotSubagent("Find them", "List the callers"), model.CopilotAsk("Which host?", "Here", "There", "Nowhere"),
		model.CopilotShell("touch c").WithPromptOf(100_000))
	w.Output("send", "api", "Make the files")
	w.UntilHeld(thinking)
	copilot.Expect(rig.Is("working/model"), rig.Titled("Make the files"))
	w.Refused("would answer a dialog", "send", "api", "1")
	thinking.Open()
	first := copilot.Expect(rig.Is("waiting/permission"), rig.Asks("Shell: touch a"), rig.Answerable).Prompt
	w.Output("answer", "api", "allow")
	w.UntilExists(rig.API + "/a")

	// Had allow saved a rule, the same command would not ask again.
	copilot.Expect(rig.Asks("Shell: touch a"), rig.PromptIsNot(first))
	w.Output("answer", "api", "allow")
	copilot.Expect(rig.Asks("Edit: "+rig.API+"/b"), rig.HasSubagent("waiting"))
	w.Output("answer", "api", "allow")
	w.UntilExists(rig.API + "/b")
	copilot.Expect(rig.Is("waiting/question"), rig.Asks("Which host?"), rig.HasSubagent("ended"))
	w.Output("answer", "api", "Nowhere")
	w.UntilPrints(`"content":{"choice":"Nowhere"}`, "cat", copilot.Events())
	copilot.Expect(rig.Asks("Shell: touch c"))
	w.Output("answer", "api", "deny")
	copilot.Expect(rig.Is("idle/interrupted"), copilot.UsageAsBilled(), rig.UsesModel("claude-sonnet-5.5"),
		rig.Costs(rig.Price{Input: 2, CacheRead: 0.1, Output: 10}), rig.HasContext(rig.Context{Used: 100_000, Window: 400_000, Percent: 25}))
	w.Absent(rig.API + "/c")

	// To refuse these two does not of itself end the turn.
	for _, c := range []struct {
		asks string
		step model.Step
	}{{"Sure?", model.CopilotAsk("Sure?", "Yes", "No")}, {"Access: /etc/hostname", model.CopilotShell("cat /etc/hostname")}} {
		w.Model.Script("Go on", c.step, model.Say("Going on.").SilentUntil(model.NewGate()))
		w.Until(func() error { // it is rightly refused while Copilot is still cancelling the turn before
			if sent := w.Flocktop("send", "api", "Go on"); sent.ExitCode != 0 {
				return fmt.Errorf("send gave %+v", sent)
			}
			return nil
		})
		copilot.Expect(rig.Asks(c.asks))
		w.Output("answer", "api", "deny")
		copilot.Expect(rig.Is("idle/interrupted"))
	}

	endless := model.NewGate()
	w.Model.Script("Never finish", model.Say("Still thinking.").StreamingUntil(endless))
	w.Output("send", "api", strings.Repeat("日本語 and $(more) of it\n", 30)+"Never finish")
	w.UntilHeld(endless)
	w.Output("interrupt", "api")
	copilot.Expect(rig.Is("idle/interrupted"))
	w.Model.Script("Go wrong", model.Fail(400))
	w.Output("send", "api", "Go wrong")
	copilot.Expect(rig.Is("waiting/error"), rig.AsksAbout("400"))
	w.ExpectLedgerAsShown()
	copilot.ExpectPart("--timeline", "❯ Make the files", "✓ Shell: touch a exit 0", "■ Shell: touch c declined", model.Failure)
	copilot.ExpectPart("--subagents", "part of Make the files", "task List the callers", "result There are three.")
	w.ExpectShown([]string{copilot.ID(), "--subagent", "general-purpose", "--files"}, "added +1")
	copilot.ExpectFound("Go wrong")
}

func oneCopilotHoldsSeveralSessions(w *rig.World, home string, other *rig.Copilot) {
	copilot := w.StartCopilot(rig.Launch{Home: home})
	slow := model.NewGate()
	w.Model.Script("Take your time", model.CopilotShell("touch behind").SilentUntil(slow))
	w.Output("send", copilot.ID(), "Take your time")
	w.UntilHeld(slow)
	behind := copilot.ID()
	copilot.Begin("/new")
	slow.Open()
	w.ExpectSession(behind, rig.Asks("Shell: touch behind"), rig.In("tmux", copilot.Location), rig.NoProcess)
	copilot.Expect(rig.Is("idle"), copilot.InItsPane())
	w.Refused("another session", "answer", behind, "allow")
	w.Refused("share", "stop", "--yes", copilot.ID())

	w.Model.Script("Serve it", model.CopilotBackgroundShell("sleep 601"))
	w.Output("send", copilot.ID(), "Serve it")
	copilot.Expect(rig.Asks("Shell: sleep 601"))
	w.Output("answer", copilot.ID(), "allow")
	sleeper := w.PIDOf("sleep 601")
	copilot.Expect(rig.Is("idle/background"), rig.Runs(sleeper))
	w.ExpectSession(behind, rig.Asks("Shell: touch behind"))
	w.Absent(rig.API + "/behind")

	w.Kill(copilot.PID)
	w.ExpectEnded(behind, rig.Is("ended/crashed"))
	w.ExpectBoard(func(b rig.Board) error {
		if len(b.Leftovers) != 1 || b.Leftovers[0].Session != copilot.ID() || b.Leftovers[0].Title != "Serve it" || !b.Leftovers[0].Certain {
			return fmt.Errorf("the leftovers are %+v", b.Leftovers)
		}
		return nil
	})

	// It takes no lock until its next prompt, and another runs in the same folder.
	resumed := w.LaunchCopilot(rig.Launch{Home: home, Args: []string{"--resume=" + copilot.SessionID}})
	resumed.SessionID = copilot.SessionID
	resumed.Expect(rig.Is("idle/done"), resumed.InItsPane())
	w.Model.Script("And now", model.Say("Now this."))
	w.Output("send", resumed.ID(), "And now")
	resumed.Expect(rig.Is("idle/done"), rig.Linked("exact"), rig.LastDid("Now this."))
	cleared := resumed.ID()
	resumed.Begin("/clear")
	w.ExpectEnded(cleared, rig.Is("ended"))
	w.ExpectOnly(other.ID(), resumed.ID())
}
