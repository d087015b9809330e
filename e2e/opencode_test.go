package e2e

import (
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func openCodeIsAnsweredAndPrompted(w *rig.World, c *rig.OpenCode) {
	c.Expect(rig.Is("idle"), c.InItsPane(), rig.Linked("none"))

	const first = "Make the file"
	w.Model.Script(first, model.OpenCodeBash("date > one"), model.OpenCodeBash("date > two"), model.OpenCodeBash("date > denied"))
	c.Begin(func() { w.Output("send", c.ID(), first) })
	c.Expect(rig.Is("waiting/permission"), rig.Asks("Bash: date > one"), rig.Answerable, c.InItsPane(), rig.WorksIn(rig.API))

	// With the highlight on "Allow always", Enter would open another dialog, and the next call would not ask.
	c.Press("Right")
	w.Output("answer", c.ID(), "allow")
	w.UntilExists(rig.API + "/one")
	c.Expect(rig.Asks("Bash: date > two"), rig.Answerable)
	c.Press("C-p")
	c.UntilShows("Commands")
	w.Refused("", "answer", c.ID(), "allow")
	c.Press("Escape")
	c.UntilHides("Commands")
	c.Press("Left")
	w.Output("answer", c.ID(), "allow")
	w.UntilExists(rig.API + "/two")
	c.Expect(rig.Asks("Bash: date > denied"), rig.Answerable)
	w.Output("answer", c.ID(), "deny")
	c.Expect(rig.Is("idle/interrupted"), rig.Titled(model.TitleFor(first)), rig.UsesModel("scripted"))
	w.Absent(rig.API + "/denied")

	const far = sandbox.Home + "/elsewhere/note"
	long := strings.Repeat("echo a line\n", 30) + "date > long"
	w.Model.Script("Ask me",
		model.OpenCodeQuestions(model.Question{Text: "Which colour?", Labels: []string{"Red", "Blue"}}),
		model.OpenCodeQuestions(model.Question{Text: "Which size?", Labels: []string{"Big", "Small"}},
			model.Question{Text: "Which days?", Labels: []string{"Mon", "Tue", "Wed"}, Several: true}),
		model.OpenCodeWrite(far, "hello"), model.OpenCodeBash(long))
	w.Output("send", c.ID(), "Ask me\nin\nfour\nlines")
	c.Expect(rig.Is("waiting/question"), rig.Asks("Which colour?"), rig.Answerable)
	w.Output("answer", c.ID(), "Blue")
	c.Expect(rig.Asks("Which size?\nWhich days?"), rig.Answerable)
	w.Output("answer", c.ID(), "Small", "Mon+Wed")
	c.UntilMatches(`(?s)Which colour\?.{0,200}Blue.*Small.*Mon, Wed`)
	c.Expect(rig.AsksAbout("Outside the project: "+sandbox.Home+"/elsewhere/*"), rig.Answerable)
	w.Output("answer", c.ID(), "allow")
	c.Expect(rig.Asks("Write: "+far), rig.Answerable)
	w.Output("answer", c.ID(), "allow")
	w.UntilExists(far)
	c.Expect(rig.Asks("Bash: "+long), rig.Answerable)
	w.Output("answer", c.ID(), "allow")
	c.Expect(rig.Is("idle/done"), w.BilledTo("a"), w.ContextOf("a", 100_000), rig.Costs(rig.Price{Input: 1, CacheRead: 0.1, Output: 10}))

	// A subagent's denial must end its parent's turn too.
	w.Model.Script("Look around", model.OpenCodeBash("date > sub"))
	c.Prompt("Delegate it", model.OpenCodeTask("Scout", "Look around"), model.Say("Going on").SilentUntil(model.NewGate()))
	c.Expect(rig.Is("waiting/permission"), rig.Asks("Bash: date > sub"), rig.HasSubagent("waiting"), rig.Answerable)
	w.Output("answer", c.ID(), "deny")
	c.Expect(rig.Is("idle/interrupted"), rig.HasSubagent("ended"), w.BilledTo("a"))
	w.Absent(rig.API + "/sub")
	w.ExpectLedgerAsShown()
}

// openCodeIsInterrupted comes after the checks of tokens, as OpenCode can drop those of the response that it interrupts.
func openCodeIsInterrupted(w *rig.World, c *rig.OpenCode) {
	c.Prompt("Take long", model.OpenCodeBash("sleep 700"))
	c.Expect(rig.Asks("Bash: sleep 700"), rig.Answerable)
	w.Output("answer", c.ID(), "allow")
	c.Expect(rig.Is("working/tool"), rig.Runs(w.PIDOf("sleep 700")))
	w.Refused("would answer a dialog", "send", c.ID(), "More")
	w.Output("interrupt", c.ID())
	c.Expect(rig.Is("idle/interrupted"))

	c.Prompt("Break", model.Fail(400))
	c.Expect(rig.Is("waiting/error"), rig.AsksAbout(model.Failure))
	c.ExpectPart("--timeline", "❯ Make the file", "✓ Bash: date > one exit 0", "■ Bash: date > denied declined", "■ Bash: sleep 700 stopped", model.Failure)
	c.ExpectPart("--files", "added +1", "note")
	c.ExpectPart("--subagents", "part of Delegate it", "task Look around")
	c.ExpectFound("Take long")
}

func TestOpenCodeIsAnsweredAndItsSessionsComeAndGo(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const home = sandbox.Home + "/data"
		a := w.StartOpenCode("a", rig.Launch{Home: home})
		openCodeIsAnsweredAndPrompted(w, a)
		a.Chat("Once more", "One.")
		b := w.StartOpenCode("b", rig.Launch{Home: home, Args: []string{"--auto"}})
		b.Begin(func() { b.Prompt("Serve it", model.OpenCodeBash("sleep 701")) })
		a.Expect(rig.Is("idle/done"), a.InItsPane(), w.BilledTo("a"), rig.Linked("inferred"))
		sleeper := w.PIDOf("sleep 701")
		b.Expect(rig.Is("working/tool"), b.InItsPane(), rig.Runs(sleeper))

		openCodeIsInterrupted(w, a)

		old := a.ID()
		w.Refused("its own list", "send", a.ID(), "/new")
		a.Press("C-x", "n")
		a.UntilShows("Ask anything")
		a.SessionID = ""
		a.Expect(rig.Is("idle"), a.InItsPane())
		a.Begin(func() { a.Chat("Something else", "Two.") })
		a.Expect(rig.Is("idle/done"), a.InItsPane(), rig.Titled(model.TitleFor("Something else")))
		w.ExpectEnded(old, rig.Is("ended/replaced"))

		w.Kill(b.PID)
		w.ExpectEnded(b.ID(), rig.Is("ended/crashed"))
		w.ExpectLeftovers(rig.Leftover{PID: sleeper, Session: b.ID(), Title: model.TitleFor("Serve it"), Reason: "session-ended", Certain: true})

		again := w.StartOpenCode("b", rig.Launch{Home: home, Args: []string{"--session", b.SessionID}})
		again.SessionID = b.SessionID
		again.Expect(rig.Is("idle/interrupted"), again.InItsPane(), rig.Titled(model.TitleFor("Serve it")))
		w.ExpectOnly(a.ID(), again.ID())
	})
}
