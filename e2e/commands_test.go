package e2e

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
)

func TestAnEmptyMachineHasAnEmptyBoard(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.ExpectOnly()
		board := w.List("--all")
		if board.Schema != 1 || board.Counts != (rig.Counts{}) {
			w.Errorf("schema is %d and counts are %+v, want 1 and zeros", board.Schema, board.Counts)
		}
		if board.Sessions == nil || board.Problems == nil {
			w.Error("an empty array is null, which means that it could not be read")
		}
		if piped, listed := w.Output(), w.Output("list"); piped != listed {
			w.Errorf("into a pipe, flocktop prints %q but flocktop list prints %q", piped, listed)
		}
	})
}

func TestExitCodesTellMistakesApart(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		for command, want := range map[string]int{
			"--version":            0,
			"list":                 0,
			"show no-such-session": 1,
			"show":                 2,
			"no-such-command":      2,
			"list --no-such-flag":  2,
			"list --state asleep":  2,
			"list --format xml":    2,
		} {
			got := w.Flocktop(strings.Fields(command)...)
			if got.ExitCode != want {
				w.Errorf("flocktop %s: exit code %d, want %d", command, got.ExitCode, want)
			}
			if want != 0 && (got.Stdout != "" || got.Stderr == "") {
				w.Errorf("flocktop %s: stdout is %q and stderr %q, want the complaint on stderr alone", command, got.Stdout, got.Stderr)
			}
		}
	})
}

func TestSessionsAreListedFilteredAndShown(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		codex := w.StartCodex(rig.Launch{})
		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Make the file", model.Bash("touch x"))
		claude.Expect(rig.Is("waiting/permission"), rig.Asks("Bash: touch x"))
		codex.Chat("Fix the login", "The login works.")
		codex.Expect(rig.Is("idle/done"))

		for flags, want := range map[string][]string{
			"":                {claude.ID(), codex.ID()}, // what waits comes first
			"--state waiting": {claude.ID()},
			"--agent codex":   {codex.ID()},
		} {
			if got := w.List(strings.Fields(flags)...).IDs(); !slices.Equal(got, want) {
				w.Errorf("list %s has %q, want %q", flags, got, want)
			}
		}
		if got, want := w.List().Counts, (rig.Counts{Waiting: 1, Idle: 1}); got != want {
			w.Errorf("counts are %+v, want %+v", got, want)
		}
		if got, want := w.Output("list", "--format", "oneline"), "🔴1 🟡1\n"; got != want {
			w.Errorf("oneline is %q, want %q", got, want)
		}
		for _, command := range [][]string{{"list"}, {"show", claude.ID()}} {
			if got := w.Output(command...); !strings.Contains(got, "Bash: touch x") || strings.Contains(got, "\x1b") {
				w.Errorf("%s should have the prompt, and no colour in a pipe:\n%s", command[0], got)
			}
		}

		for _, id := range []string{claude.ID(), codex.ID()} {
			evidence := w.Show(id).Evidence
			for _, want := range []rig.Evidence{{Topic: "state", Decided: true}, {Topic: "process"}, {Topic: "terminal"}} {
				if !slices.Contains(evidence, want) {
					w.Errorf("show %s has the evidence %+v, want %+v in it", id, evidence, want)
				}
			}
		}
		for _, name := range []string{codex.ID(), strconv.Itoa(codex.PID), codex.SessionID[24:]} {
			if got := w.Show(name).ID; got != codex.ID() {
				w.Errorf("show %s is about %s, want %s", name, got, codex.ID())
			}
		}
		if got := w.Flocktop("show", "api").ExitCode; got != 2 {
			w.Errorf("show of a project with two sessions: exit code %d, want 2", got)
		}
	})
}

func TestAHungTmuxIsAProblemButHidesNoSession(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		healthy := w.StartClaude(rig.Launch{})
		stuck := w.StartClaude(rig.Launch{Server: "office", Dir: rig.Web})
		stuck.Expect(stuck.InItsPane())

		server := stuck.Server.PID()
		w.Signal(server, "STOP")
		w.Until(func() error {
			problems := w.List().Problems
			if !slices.ContainsFunc(problems, func(p rig.Problem) bool { return p.Source == "tmux" }) {
				return fmt.Errorf("problems are %v, want one from tmux", problems)
			}
			return nil
		})
		stuck.Expect(rig.Is("idle"))
		healthy.Chat("Fix the login", "The login works.")
		healthy.Expect(rig.Is("idle/done"), healthy.InItsPane())

		w.Signal(server, "CONT")
		stuck.Expect(stuck.InItsPane())
		w.ExpectOnly(healthy.ID(), stuck.ID())
	})
}
