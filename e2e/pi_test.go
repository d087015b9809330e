package e2e

import (
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// piGate is an extension that asks before one command.
const piGate = `export default (pi) => pi.on("tool_call", async (event, ctx) => {
	if (event.input.command === "date > asked" && !(await ctx.ui.confirm("Run it?", event.input.command))) return { block: true }
})`

func TestPiIsPromptedAndInterrupted(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.WriteFile(sandbox.Home+"/.pi/agent/extensions/gate.ts", piGate)
		c := w.StartPi("a", rig.Launch{})
		c.Expect(rig.Is("idle"), c.InItsPane(), rig.Linked("none"))

		thinking := model.NewGate()
		w.Model.Script("Take long", model.PiBash("sleep 710").SilentUntil(thinking))
		c.Begin(func() { w.Output("send", c.ID(), "Take long") })
		c.Expect(rig.Is("working/model"), c.InItsPane(), rig.WorksIn(rig.API), rig.Titled("Take long"))
		thinking.Open()
		c.Expect(rig.Is("working/tool"), rig.Linked("exact"), rig.LastDid("Bash: sleep 710"), rig.Runs(w.PIDOf("sleep 710")))
		w.Refused("would answer a dialog", "send", c.ID(), "More")
		w.Output("interrupt", c.ID())
		c.Expect(rig.Is("idle/interrupted"))

		w.Model.Script("Ask first", model.PiBash("date > asked"))
		w.Output("send", c.ID(), "Ask first"+strings.Repeat("\nand a line", 20))
		c.Expect(rig.Is("waiting/dialog"), rig.AsksAbout("Run it?"))
		w.Refused("dialog", "send", c.ID(), "More")
		c.Press("Enter")
		c.Expect(rig.Is("idle/done"), rig.UsesModel("scripted"), w.BilledTo("a"), w.ContextOf("a", 100_000),
			rig.Costs(rig.Price{Input: 1, CacheRead: 0.1, Output: 10}))

		w.Output("send", c.ID(), "/name Chores")
		c.Prompt("Break", model.Fail(400))
		c.Expect(rig.Is("waiting/error"), rig.AsksAbout(model.Failure), rig.Titled("Chores"))
		w.ExpectLedgerAsShown()
		c.ExpectPart("--timeline", "❯ Take long", "■ Bash: sleep 710 stopped", "✓ Bash: date > asked exit 0", model.Failure)
		c.ExpectFound("Ask first")
	})
}

func TestPiSessionsComeAndGo(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const home = sandbox.Home + "/other"
		a, b := w.StartPi("a", rig.Launch{Home: home}), w.StartPi("b", rig.Launch{Home: home})
		a.Begin(func() { a.Chat("First of all", "One.") })
		a.Expect(rig.Is("idle/done"), a.InItsPane(), w.BilledTo("a"), rig.Linked("inferred"))
		b.Expect(rig.Is("idle"), rig.Linked("none"))
		b.Begin(func() { b.Prompt("Serve it", model.PiBash("sleep 711")) })
		sleeper := w.PIDOf("sleep 711")
		b.Expect(rig.Is("working/tool"), b.InItsPane(), rig.Runs(sleeper), w.BilledTo("b"))

		w.Kill(b.PID)
		w.ExpectEnded(b.ID(), rig.Is("ended/crashed"))
		w.ExpectLeftovers(rig.Leftover{PID: sleeper, Session: b.ID(), Title: "Serve it", Reason: "session-ended", Certain: true})

		old := a.ID()
		a.Submit("/new")
		a.SessionID = ""
		a.Expect(rig.Is("idle"), a.InItsPane())
		a.Begin(func() { a.Chat("Something else", "Two.") })
		a.Expect(rig.Is("idle/done"), a.InItsPane(), rig.Titled("Something else"))
		w.ExpectEnded(old, rig.Is("ended/replaced"))

		again := w.StartPi("b", rig.Launch{Home: home, Args: []string{"--session", b.SessionID}})
		again.Chat("Carry on", "Three.")
		again.SessionID = b.SessionID
		again.Expect(rig.Is("idle/done"), again.InItsPane(), w.BilledTo("b"))
		w.ExpectLedgerAsShown()
		w.ExpectOnly(a.ID(), again.ID())
	})
}
