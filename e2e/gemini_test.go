package e2e

import (
	"strconv"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

var (
	colourQuestion = model.Question{Text: "Which colour should it be?", Labels: []string{"Red", "Blue"}}
	sizeQuestion   = model.Question{Text: "Which size should it be?", Labels: []string{"Big", "Small", "Tiny"}}
)

// detached starts a command that survives the hang-up of the tool's terminal.
func detached(w *rig.World, command string) model.Step {
	w.WriteFile(rig.API+"/detach.sh", `trap '' HUP; setsid "$@" >/dev/null 2>&1 &`)
	return model.RunShellCommand("sh detach.sh " + command)
}

// answerSendAndInterrupt is the part of a story that Gemini CLI and Qwen Code play alike.
func answerSendAndInterrupt(w *rig.World, g *rig.Gemini, asks func(...model.Question) model.Step, window int64) {
	w.Helper()
	const command = "date > made; sleep 601"
	g.Send("Make the files", model.RunShellCommand(command), model.WriteWholeFile(rig.API+"/notes", "Hello"), model.WriteWholeFile(rig.API+"/denied", "No"))
	g.ExpectPart("--commands", command) // Qwen can draw the dialog first, and the prompt has another id until the call is recorded
	first := g.Expect(rig.Is("waiting/permission"), rig.Asks("Shell: "+command), rig.Answerable, rig.Titled("Make the files")).Prompt
	w.Refused("must be answered first", "send", g.ID(), "1")
	w.Output("answer", g.ID(), "allow", "--prompt", first.ID)
	sleep := w.PIDOf("sleep 601")
	g.Expect(rig.Is("working/tool"), rig.Runs(sleep))
	w.Kill(sleep)
	g.Expect(rig.Asks("WriteFile: " + rig.API + "/notes"))
	w.Refused("no longer open", "answer", g.ID(), "allow", "--prompt", first.ID)
	w.Output("answer", g.ID(), "allow")
	w.UntilExists(rig.API + "/notes")
	// Had allow meant "for this session", this one would not ask.
	g.Expect(rig.Asks("WriteFile: " + rig.API + "/denied"))
	w.Output("answer", g.ID(), "deny")
	g.Expect(rig.Is("idle/interrupted"))
	w.Absent(rig.API + "/denied")

	thinking := model.NewGate()
	g.Send("Ask me", asks(colourQuestion, sizeQuestion), model.Say("Noted.").SilentUntil(thinking))
	g.Expect(rig.Is("waiting/question"), rig.AsksAbout(sizeQuestion.Text), rig.Answerable)
	w.Output("answer", g.ID(), "Blue", "Tiny")
	w.UntilHeld(thinking)
	g.UntilMatches(`Blue[^\n]*\n(.*\n)?.*Tiny`)
	g.Expect(rig.Is("working/model"))
	g.Send("And then this", model.Say("It was queued.").WithPromptOf(104_858))
	thinking.Open()
	g.Expect(rig.Is("idle/done"), rig.LastDid("It was queued."), rig.UsesModel(rig.GeminiModel), g.UsageAsBilled(), rig.Costs(rig.GeminiPrice),
		rig.HasContext(rig.Context{Used: 104_858, Window: window, Percent: 10}))

	g.Send("Fail now", model.Fail(400))
	g.Expect(rig.Is("waiting/error"), rig.AsksAbout(model.Failure))

	silence := model.NewGate()
	g.Send("Think for ever", model.Say("Never said.").SilentUntil(silence))
	w.UntilHeld(silence)
	w.Output("interrupt", g.ID())
	g.Expect(rig.Is("idle/interrupted"), g.UsageAsBilled())
	g.ExpectPart("--timeline", "❯ Make the files", "notes +1", "denied declined", "» It was queued.", model.Failure)
	g.ExpectFound("It was queued")
}

func geminiIsAnsweredAndDelegates(w *rig.World, g *rig.Gemini) {
	answerSendAndInterrupt(w, g, model.GeminiAsks, 1<<20)

	w.Model.Script("Do the chore", model.RunShellCommand("date > chore"), model.GeminiCompletes())
	g.Send("Delegate it", model.GeminiDelegates("Do the chore"))
	g.Expect(rig.Asks("Shell: date > chore"), rig.HasSubagent("waiting"))
	w.Output("answer", g.ID(), "allow")
	g.Expect(rig.Is("idle/done"), rig.HasSubagent("ended"), g.UsageAsBilled())
	w.ExpectLedgerAsShown()
	g.ExpectPart("--subagents", "part of Delegate it", "result The task is done.")

	// Esc refuses only a subagent's call, and the turn would go on.
	w.Model.Script("Do another chore", model.RunShellCommand("date > other"), model.GeminiCompletes().SilentUntil(model.NewGate()))
	g.Send("Delegate more", model.GeminiDelegates("Do another chore"))
	g.Expect(rig.Asks("Shell: date > other"))
	w.Output("answer", g.ID(), "deny")
	g.Expect(rig.Is("idle/interrupted"))
	w.Absent(rig.API + "/other")
}

func TestTwoGeminisThroughDialogsClearCrashAndResume(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const home = sandbox.Home + "/other"
		first := w.StartGemini(rig.Launch{Home: home})
		first.Expect(rig.Is("idle"), rig.Linked("inferred"), first.InItsPane(), rig.WorksIn(rig.API), rig.NoTokens)
		second := w.StartGemini(rig.Launch{Home: home, Args: []string{"--yolo"}})
		// The second has deleted the first one's empty file, which now comes back without its header.
		second.Expect(rig.Is("idle"), second.InItsPane())
		w.Model.Script("Say hello", model.Say("Hello."))
		w.Output("send", strconv.Itoa(first.PID), "Say hello")
		first.Expect(rig.Is("idle/done"), first.InItsPane(), first.UsageAsBilled())
		cleared := first.ID()
		first.Clear()
		first.Expect(rig.Is("idle"), first.InItsPane(), rig.NoTokens)
		w.ExpectEnded(cleared, rig.Is("ended/replaced"), rig.Titled("Say hello"))
		geminiIsAnsweredAndDelegates(w, first)

		second.Send("Start the server", detached(w, "sleep 602"))
		server := w.PIDOf("sleep 602")
		second.Expect(rig.Is("idle/done"), second.InItsPane(), second.UsageAsBilled())
		w.Kill(second.PID)
		w.ExpectEnded(second.ID(), rig.Titled("Start the server"), second.UsageAsBilled())
		second.Resumes("GEMINI_CLI_HOME=" + home)
		w.ExpectOnly(first.ID())
		w.ExpectLeftovers() // its mark names no session, so it could be the first one's
		w.Output("stop", first.ID(), "--yes")
		w.ExpectLeftovers(rig.Leftover{PID: server, Reason: "no-live-session", Certain: true})

		w.Setenv("GEMINI_CLI_HOME", home)
		w.Output("hooks", "install", "gemini")
		w.ShareHooks()
		resumed := w.StartGemini(rig.Launch{Home: home, Args: []string{"--resume", second.SessionID}})
		resumed.UntilShows(model.Closing) // it drops a prompt that comes while it loads the history
		resumed.Expect(rig.Is("idle"), rig.Linked("exact"))
		resumed.Send("Go on", model.Say("Going on."))
		resumed.Expect(rig.Is("idle/done"), rig.Linked("exact"), rig.Titled("Start the server"), resumed.InItsPane(), resumed.UsageAsBilled(second))
	})
}
