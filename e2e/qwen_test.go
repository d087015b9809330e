package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func qwenIsAnsweredAndDelegates(w *rig.World, q *rig.Gemini) {
	answerSendAndInterrupt(w, q, model.QwenAsks, 1_000_000)

	// It puts an interrupted prompt back in its box, from which send erases it, unless it was edited.
	silence := model.NewGate()
	q.Send("Think again,\n\nin two parts", model.Say("Never said.").SilentUntil(silence))
	w.UntilHeld(silence)
	w.Output("interrupt", q.ID())
	q.Press("x")
	q.UntilMatches(`two parts ?x`)
	w.Refused("draft", "send", q.ID(), "More")
	q.Press("BSpace")
	q.UntilMatches(`two parts[^x\n]*$`)

	chore := model.NewGate()
	w.Model.Script("Do the chore", model.Say("The chore is done.").SilentUntil(chore))
	q.Send("Delegate it", model.QwenDelegates("A chore", "Do the chore"), model.Say("It is under way."), model.Say("It has reported."))
	q.Expect(rig.Asks("Agent: A chore"))
	w.Output("answer", q.ID(), "allow")
	q.Expect(rig.Is("working/subagents"), rig.HasSubagent("working"), rig.LastDid("It is under way."))
	chore.Open()
	q.Expect(rig.Is("idle/done"), rig.LastDid("It has reported."), rig.HasSubagent("ended"), q.UsageAsBilled())
	w.ExpectLedgerAsShown()
	q.ExpectPart("--subagents", "part of Delegate it", "task Do the chore", "result The chore is done.")
}

func qwensSecretsAreKept(w *rig.World, home string, q *rig.Gemini) {
	told := w.Output("show", q.ID(), "--json") + w.Output("doctor", "--json")
	w.Must(filepath.WalkDir(sandbox.Home+"/.cache/flocktop", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		cached, err := os.ReadFile(path)
		told += string(cached)
		return err
	}))
	if strings.Contains(told, rig.QwenKey) || strings.Contains(told, w.QwenToken(home, q)) {
		w.Errorf("a secret is shown or kept:\n%s", told)
	}
}

func TestTwoQwensThroughDialogsClearCrashAndResume(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const home = sandbox.Home + "/other"
		first := w.StartQwen(rig.Launch{Home: home})
		first.Expect(rig.Is("idle"), rig.Linked("exact"), first.InItsPane(), rig.WorksIn(rig.API), rig.NoTokens)
		second := w.StartQwen(rig.Launch{Home: home, Args: []string{"--yolo"}})
		first.Send("Say hello", model.Say("Hello."))
		first.Expect(rig.Is("idle/done"), first.InItsPane(), first.UsageAsBilled())
		cleared := first.ID()
		first.Clear()
		first.Expect(rig.Is("idle"), first.InItsPane(), rig.NoTokens)
		w.ExpectEnded(cleared, rig.Titled("Say hello"))
		qwenIsAnsweredAndDelegates(w, first)
		w.ExpectOnly(first.ID(), second.ID())
		qwensSecretsAreKept(w, home, first)

		second.Send("Start the server", detached(w, "sleep 602"))
		server := w.PIDOf("sleep 602")
		second.Expect(rig.Is("idle/done"), second.InItsPane(), second.UsageAsBilled(), rig.Runs(server))
		w.Kill(second.PID)
		w.ExpectEnded(second.ID(), rig.Is("ended/crashed"), rig.WorksIn(rig.API), second.UsageAsBilled())
		second.Resumes("QWEN_HOME=" + home)
		w.ExpectLeftovers(rig.Leftover{PID: server, Session: second.ID(), Title: "Start the server", Reason: "session-ended", Certain: true})
		w.Output("stop", first.ID(), "--yes")
		w.ExpectOnly()

		w.Setenv("QWEN_HOME", home)
		w.Output("hooks", "install", "qwen")
		w.ShareHooks()
		resumed := w.StartQwen(rig.Launch{Home: home, Args: []string{"--resume", second.SessionID}})
		resumed.Send("Go on", model.RunShellCommand("date > on"))
		resumed.Expect(rig.Asks("Shell: date > on"), rig.Titled("Start the server"), resumed.InItsPane(), resumed.UsageAsBilled(second))
	})
}
