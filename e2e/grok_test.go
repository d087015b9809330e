package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestGrokIsAnsweredAndKeepsAsking(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		grok := w.StartGrok(rig.Launch{})
		grok.Expect(rig.Is("idle"), rig.Linked("exact"), grok.InItsPane(), rig.WorksIn(rig.API), rig.NoTokens)

		// A dialog may open at any moment of a turn, where the Enter of a send would turn approvals off.
		thinking := model.NewGate()
		w.Model.Script("Make the files", model.GrokShell("date >> a").SilentUntil(thinking), model.GrokShell("date >> a"), model.GrokCreate("b"), model.GrokCreate("c"))
		w.Output("send", "api", "Make the files")
		w.UntilHeld(thinking)
		grok.Expect(rig.Is("working/model"))
		w.Refused("would answer a dialog", "send", "api", "1")
		thinking.Open()
		grok.UntilShows(rig.GrokOffersEverything)
		first := grok.Expect(rig.Is("waiting/permission"), rig.Asks("Shell: date >> a"), rig.Answerable).Prompt
		w.Refused("must be answered first", "send", "api", "1")
		if result := w.Flocktop("answer", "api", "1"); result.ExitCode == 0 {
			w.Errorf("the answer 1 was taken: %+v", result)
		}
		w.Absent(rig.API + "/a")

		// Had allow picked the first option, or the second for an edit, the next call would not ask.
		w.Output("answer", "api", "allow")
		w.UntilExists(rig.API + "/a")
		grok.Expect(rig.Asks("Shell: date >> a"), rig.PromptIsNot(first))
		w.Output("answer", "api", "allow")
		grok.Expect(rig.Asks("Edit: b"))
		w.Output("answer", "api", "allow")
		w.UntilExists(rig.API + "/b")
		grok.Expect(rig.Asks("Edit: c"))
		w.Output("answer", "api", "deny")
		grok.Expect(rig.Is("idle/interrupted"), grok.UsageAsBilled(), rig.UsesModel("grok-4.7"), rig.Costs(rig.Price{Input: 2, CacheRead: 0.5, Output: 6}))
		w.Absent(rig.API + "/c")

		grok.Prompt("Ask me", model.GrokAsk(
			model.Question{Text: "Which host?", Labels: []string{"Here", "There"}},
			model.Question{Text: "When?", Labels: []string{"Now", "Later"}}),
			model.GrokAsk(model.Question{Text: "Sure?", Labels: []string{"Yes", "No"}}), model.GrokShell("date > d"))
		grok.Expect(rig.Is("waiting/question"), rig.AsksAbout("Which host?"))
		w.Output("answer", "api", "There", "1")
		grok.Expect(rig.Asks("Sure?"))
		w.Output("answer", "api", "deny")
		grok.Expect(rig.Is("idle/interrupted"))
		w.Absent(rig.API + "/d")
		if told := grok.Record("updates.jsonl"); !strings.Contains(told, `host?\"=\"There\", \"When?\"=\"Now`) {
			w.Errorf("the model was not told There and Now:\n%s", told)
		}

		// A subagent asks after its parent's turn is over.
		helping := model.NewGate()
		w.Model.Script("List the callers", model.GrokShell("date > e").SilentUntil(helping), model.Say("There are three."))
		grok.Prompt("Share the work", model.GrokSubagent("Find them", "List the callers"), model.Say("On it."))
		grok.Expect(rig.Asks("Subagent: Find them"))
		w.Output("answer", "api", "allow")
		grok.Expect(rig.Is("working/subagents"), rig.HasSubagent("working"))
		w.Refused("would answer a dialog", "send", "api", "1")
		w.Output("usage") // the ledger reads the turn before the subagent has a part in the bill
		helping.Open()
		grok.Expect(rig.Asks("Shell: date > e"), rig.HasSubagent("waiting"))
		w.Output("answer", "api", "allow")
		w.UntilExists(rig.API + "/e")
		grok.Expect(rig.Is("idle/done"), rig.HasSubagent("ended"), rig.LastDid(model.Closing), grok.UsageAsBilled())
		w.ExpectLedgerAsShown()
		grok.ExpectPart("--timeline", "❯ Make the files", "✓ Shell: date >> a exit 0", "✓ Edit: b +1", "■ Edit: c declined", "■ Sure? declined")
		grok.ExpectPart("--subagents", "part of Share the work", "task List the callers", "result There are three.")
		grok.ExpectFound("On it.")
		if events := grok.Record("events.jsonl"); strings.Contains(events, `"yolo_mode":true`) || !strings.Contains(events, `"yolo_mode":false`) {
			w.Errorf("approvals were off in a turn:\n%s", events)
		}
	})
}

func TestGroksSessionsComeAndGo(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		grok := w.StartGrok(rig.Launch{})
		w.Model.Script("Read this", model.Say("I have read it.").WithPromptOf(100_000))
		w.Output("send", "api", "Read this\n"+strings.Repeat("日本語 and $(more) of it\n", 30))
		grok.Expect(rig.Is("idle/done"), rig.LastDid("I have read it."), grok.UsageAsBilled(), func(s rig.Session) error {
			if c := s.Context; c == nil || c.Window != 400_000 || c.Percent != 25 || !strings.Contains(strings.ToLower(s.Title), "read this") {
				return fmt.Errorf("the context is %+v and the title %q", c, s.Title)
			}
			return nil
		})

		endless := model.NewGate()
		w.Model.Script("Never finish", model.Say("Still thinking.").StreamingUntil(endless))
		w.Output("send", "api", "Never finish")
		w.UntilHeld(endless)
		grok.Paste("A draft")
		grok.UntilShows("❯ A draft")
		w.Refused("draft", "interrupt", "api")
		grok.Press("C-u")
		grok.UntilHides("❯ A draft")
		w.Output("interrupt", "api")
		grok.Expect(rig.Is("idle/interrupted"))
		grok.Prompt("Go wrong", model.Fail(400))
		grok.Expect(rig.Is("waiting/error"), rig.AsksAbout("400"))
		oldest := grok.ID()
		grok.New()
		w.ExpectEnded(oldest, rig.Is("ended/replaced"))

		// A session that works on behind /new keeps its row, and takes none of the keys.
		slow := model.NewGate()
		grok.Prompt("Take your time", model.GrokShell("date > a").SilentUntil(slow))
		w.UntilHeld(slow)
		behind := grok.ID()
		grok.New()
		slow.Open()
		w.ExpectSession(behind, rig.Asks("Shell: date > a"), rig.In("tmux", grok.Location))
		grok.Expect(rig.Is("idle"), grok.InItsPane())
		w.Refused("another session", "answer", behind, "allow")
		w.Refused("share", "stop", "--yes", grok.ID())
		grok.Press(`C-\`)
		grok.UntilShows("New Agent")
		w.Refused("no message box", "send", grok.ID(), "Hello")

		second := w.StartGrok(rig.Launch{Args: []string{"--always-approve"}})
		second.Prompt("Serve it", model.GrokShell("date > b; sleep 601"))
		sleeper := w.PIDOf("sleep 601")
		second.Expect(rig.Is("working/tool"), rig.Runs(sleeper), second.InItsPane())
		if shown := w.Output("show", second.ID(), "--json"); !strings.Contains(strings.ReplaceAll(shown, " ", ""), `"approvals_off":true`) {
			w.Errorf("its approvals are not marked as off: %s", shown)
		}
		w.Kill(second.PID)
		w.ExpectEnded(second.ID(), rig.Is("ended/crashed"))
		w.ExpectBoard(func(b rig.Board) error {
			if len(b.Leftovers) != 1 || b.Leftovers[0].Session != second.ID() || !b.Leftovers[0].Certain {
				return fmt.Errorf("the leftovers are %+v", b.Leftovers)
			}
			return nil
		})
		// With no client to open a window for, the board lends its own terminal.
		second.Press("C-c")
		second.Type("sh", "-c", "reset; flocktop")
		second.UntilShows("e ended")
		second.Press("e", "/")
		second.Press("-l", second.SessionID)
		second.Press("Enter")
		second.UntilMatches(`(?s)Sessions 1 of.*R resume`)
		second.Read()
		second.Press("R")
		second.Expect(rig.Is("idle/interrupted"), rig.Linked("exact"), rig.In("tmux", second.Location))

		w.WriteFile(rig.Untrusted+"/.grok/hooks/theirs.json", "{}")
		wary := w.LaunchGrok("grok", rig.Launch{Dir: rig.Untrusted})
		wary.UntilShows("Do you trust")
		wary.Expect(rig.Is("waiting/dialog"), rig.Asks("Do you trust the contents of this directory?"), wary.InItsPane())
		w.Refused("must be answered first", "send", wary.ID(), "y")
	})
}

func TestGrokNamedAgentRunsClaudesHooks(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.InstallHooksFromACopy("claude")
		const home = sandbox.Home + "/work-grok"
		grok := w.StartGrokAsAgent(rig.Launch{Home: home})
		grok.Prompt("Make the file", model.GrokShell("date > a"), model.GrokSubagent("Find them", "List the callers"))
		grok.UntilShows(rig.GrokOffersEverything)
		grok.Expect(rig.Asks("Shell: date > a"), grok.InItsPane())
		w.ExpectOnly(grok.ID())
		w.Absent(rig.API + "/a")
		w.Output("answer", "api", "allow")
		grok.Expect(rig.Asks("Subagent: Find them"))
		w.Output("answer", "api", "allow")
		grok.Expect(rig.Is("idle/done"), rig.HasSubagent("ended"))
		w.ExpectOnly(grok.ID())
		noComplaint(w, grok.Pane)
		if shown := strings.ReplaceAll(w.Output("show", "api", "--json"), " ", ""); !strings.Contains(shown, `"source":"hook"`) || !strings.Contains(shown, `"home":"`+home) {
			w.Errorf("it shows no word from a hook, or not its home: %s", shown)
		}
		w.Output("stop", "api", "--yes")
		w.UntilGone(grok.PID)
		w.ExpectOnly()
		if ids := w.List("--all").IDs(); len(ids) != 1 || ids[0] != grok.ID() {
			w.Errorf("the sessions that have ended are %q", ids)
		}
	})
}
