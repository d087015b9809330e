package e2e

import (
	"fmt"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestClaudeCountsTokensThroughACompaction(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		opus := rig.Price{Input: 4, CacheWrite: 5, CacheRead: 0.20, Output: 20}
		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Read everything", model.Bash("echo all of it"), model.Say("It was long.").WithPromptOf(160_000))
		claude.UntilShows("It was long.")
		// The percentage is of the 400,000 tokens at which Claude Code compacts.
		claude.Expect(rig.Is("idle/done"), rig.UsesModel("claude-opus-5-6"), claude.UsageAsBilled(), rig.Costs(opus),
			rig.HasContext(rig.Context{Used: 160_000, Window: 1_000_000, Percent: 40}))

		compacting := model.NewGate()
		w.Model.Script(model.Compaction, model.Say("We read everything.").StreamingUntil(compacting))
		claude.Submit("/compact")
		w.UntilHeld(compacting)
		claude.Expect(rig.Is("working"))

		compacting.Open()
		claude.UntilShows("Compacted")
		claude.Expect(rig.Is("idle"), claude.UsageAsBilled(), rig.Costs(opus), func(s rig.Session) error {
			if s.Context == nil || s.Context.Used > 50_000 {
				return fmt.Errorf("context is %+v, want it far smaller", s.Context)
			}
			return nil
		})
		w.ExpectLedgerAsBilled()
	})
}

func TestClaudeIsRenamedAndCleared(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		claude := w.StartClaude(rig.Launch{})
		claude.Chat("Fix the login", "The login works.")
		claude.Submit("/rename Login fix")
		claude.UntilShows("renamed")
		claude.Expect(rig.Is("idle"), rig.Titled("Login fix"))

		oldID, oldUsage := claude.ID(), claude.UsageAsBilled()
		claude.Clear()
		claude.Expect(rig.Is("idle"), claude.InItsPane(), rig.NoTokens)
		w.ExpectEnded(oldID, rig.Is("ended/replaced"), oldUsage)

		claude.Chat("Now the logout", "The logout works.")
		claude.Expect(rig.Is("idle/done"), claude.UsageAsBilled())
		w.ExpectOnly(claude.ID())
		w.ExpectLedgerAsBilled()
	})
}

func TestClaudeExitsAndIsResumedTwice(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		original := w.StartClaude(rig.Launch{})
		original.Chat("Fix the login", "The login works.")
		original.Expect(rig.Is("idle/done"))
		original.Exit()
		w.ExpectEnded(original.ID(), rig.Is("ended/exited"), original.UsageAsBilled())

		resume := rig.Launch{Args: []string{"--resume", original.SessionID}}
		resumed := w.StartClaude(resume)
		resumed.Chat("Now the logout", "The logout works.")
		w.ExpectSession(original.ID(), rig.Is("idle/done"), resumed.InItsPane(), original.UsageAsBilled())

		again := w.StartClaude(resume)
		laterID := fmt.Sprintf("%s@%d", original.ID(), again.PID)
		w.ExpectSession(laterID, rig.Is("idle"), again.InItsPane())
		w.ExpectSession(original.ID(), resumed.InItsPane())
		w.ExpectOnly(original.ID(), laterID)
		w.ExpectLedgerAsBilled()
	})
}

func TestClaudeIsForked(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		original := w.StartClaude(rig.Launch{})
		original.Chat("Fix the login", "The login works.")
		original.Expect(original.UsageAsBilled())

		fork := w.StartClaude(rig.Launch{Args: []string{"--resume", original.SessionID, "--fork-session"}})
		fork.Chat("Try another way", "That works too.")
		fork.Expect(rig.Is("idle/done"), fork.InItsPane(), fork.UsageAsBilled())
		original.Expect(original.InItsPane(), original.UsageAsBilled())
		w.ExpectOnly(original.ID(), fork.ID())
		w.ExpectLedgerAsBilled()
	})
}

func TestClaudeCrashesAtADialog(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Make the file", model.Bash("touch x"))
		claude.UntilShows(rig.ClaudeAsksPermission)
		claude.Expect(rig.Is("waiting/permission"), rig.Asks("Bash: touch x"))

		// Both the session file and the screen go on saying that it waits.
		w.Kill(claude.PID)
		w.ExpectEnded(claude.ID(), rig.Is("ended/crashed"), claude.UsageAsBilled())
	})
}

func TestClaudeIsFoundInAnyHomeAndTmuxServer(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		// Both panes are %0, and both sessions are in one folder.
		personal := w.StartClaude(rig.Launch{})
		work := w.StartClaude(rig.Launch{Home: sandbox.Home + "/.claude-work", Server: "office"})
		personal.Chat("Fix the login", "The login works.")
		work.Prompt("Make the file", model.Bash("touch x"))
		work.UntilShows(rig.ClaudeAsksPermission)

		personal.Expect(rig.Is("idle/done"), personal.InItsPane(), rig.Linked("exact"), personal.UsageAsBilled())
		work.Expect(rig.Is("waiting/permission"), work.InItsPane(), rig.Linked("exact"), work.UsageAsBilled())
		w.ExpectOnly(personal.ID(), work.ID())
		w.ExpectLedgerAsBilled()
		resumeAcrossHomes(w, personal, work)
	})
}
