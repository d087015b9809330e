//go:build linux

package e2e

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/flocktop/flocktop/e2e/browser"
	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
)

func TestAnAgentIsAnsweredAndSteeredFromThePage(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const markup = `<img id=planted src=http://localhost:1/x><b id=planted>bold</b>`
		page := w.Serve()
		page.Visit("/?token=" + page.Token)
		page.UntilShows("No agent sessions")
		page.Inspect()

		// A click on a button that has only just appeared does nothing, so the prompt is still there for a deliberate one.
		w.Must(page.Do("ambush", "Allow once"))
		claude := w.StartClaude(rig.Launch{Args: []string{"--permission-mode", "plan"}})
		command := "touch one # " + markup
		claude.Prompt("Make "+markup, model.WritePlan("# Three files\n\nOne by one.\n"), model.ExitPlanMode(),
			model.Bash(command), model.Bash("touch two"), model.Bash("touch three"))
		page.UntilHas(1, ".plan p.strong")
		page.Tap("Approve")
		page.UntilShows("(1) flocktop", command)
		page.UntilHas(1, "[data-ambushed]")
		page.Inspect()
		page.Tap("Allow once")
		w.UntilExists(rig.API + "/one")

		// The page falls behind, and its click on the second prompt must not answer the third.
		page.UntilShows("Bash: touch two")
		page.Lag()
		claude.UntilShows(rig.ClaudeAsksPermission)
		claude.Choose("Yes")
		claude.Expect(rig.Asks("Bash: touch three"))
		page.Tolerate("409")
		page.Tap("Allow once")
		page.UntilShows("That prompt is no longer open")
		page.Tap("Dismiss")
		page.Cut()
		page.UntilShows("Reconnecting…")
		page.UntilHas(0, ".prompt button:enabled")
		page.Mend()
		page.UntilShows("Bash: touch three")
		page.Tap("Deny")
		claude.Expect(rig.Is("idle/interrupted"))
		w.Absent(rig.API + "/three")

		// A draft and the focus outlast an update.
		reads := make([]model.Step, 110) // more than a page of the timeline
		for i := range reads {
			reads[i] = model.Read(fmt.Sprint(rig.API, "/missing-", i))
		}
		w.Model.Script("Start the servers", model.AskUserQuestions(model.Question{Text: "Which host?", Labels: []string{"Here", "There"}},
			model.Question{Text: "Which parts?", Labels: []string{"Web", "Mail", "Queue"}, Several: true}),
			model.Bash("setsid sleep 7001 >/dev/null 2>&1 &"), model.Together(reads[0], reads[1:]...), model.Say("Said "+markup))
		page.Visit("/?new-load#/session/" + url.QueryEscape(claude.ID()))
		title := claude.Expect().Title
		page.UntilShows(title)
		page.Fill("Message to "+title, "Start the servers")
		w.Output("name", claude.ID(), "<b id=planted>name</b>")
		page.UntilShows("<b id=planted>name</b>")
		if draft, err := browser.Ask[string](page.Tab, "draft"); draft != "Start the servers" {
			w.Fatalf("the focus is on %q, %v", draft, err)
		}
		w.Must(page.Press("\r"))
		page.Tap("There", "Queue", "Web")
		page.Inspect()
		page.Tap("Send")
		claude.UntilMatches(`Which parts\?.*Web, Queue`)
		page.UntilShows("setsid sleep 7001")
		page.Tap("Allow once", "Conversation")
		page.UntilShows("Make "+markup, "Said "+markup)
		page.UntilHas(0, "#planted")
		page.Inspect()
		page.Tap("Timeline")
		page.UntilShows("Show earlier")
		w.Must(page.Do("readBack"))
		page.UntilShows("Make " + markup)

		left := w.PIDOf("sleep 7001")
		w.Kill(claude.PID)
		page.Tap("Leftovers", "Keep", "Offer it again", "End 1 process…")
		page.UntilShows("End 1 process?")
		w.StillRuns(left)
		page.Tap("End 1 process")
		w.UntilGone(left)
		page.UntilShows("Ended 1 process", "No leftovers")
	})
}

func TestEveryViewOfThePageFitsAPhoneAndNamesItsControls(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		page := w.Serve("--demo")
		tour := func(controls ...string) {
			w.Helper()
			for _, name := range controls {
				page.Tap(name)
				page.Inspect()
			}
		}
		page.Tolerate("401")
		page.Visit("/")
		page.Fill("Access token", page.Token)
		page.Inspect()
		tour("Sign in")

		// The second prompt moves up when the first is answered, and a click in that frame does nothing.
		w.Until(func() error { return page.Do("settled") })
		w.Must(page.Do("ambush", "Decline"))
		page.Tap("Allow once")
		page.UntilHas(1, "[data-ambushed]")
		page.Tap("SQLite in memory")
		page.UntilShows("Answered SQLite in memory")

		page.Fill("Filter the sessions", "claude billing")
		page.UntilHas(1, ".card")
		tour("Prorate plan changes", "Conversation", "Timeline", "Commands", "Work", "Processes", "End this process", "Cancel",
			"Terminal", "Evidence", "Stop", "Cancel", "Rename", "Cancel", "Subagents", "test-runner")
		page.UntilShows("Run the tests against the payment sandbox")
		tour("Terminals", "zsh", "Usage", "Leftovers", "End all certain…", "Cancel", "Inbox", "Settings")

		w.Must(page.Do("choose", "Language", "ko"))
		page.UntilShows("설정", "수신함")
		page.Inspect()
		page.Tap("로그아웃")
		page.UntilShows("flocktop에 로그인")

		// Each item that moves is laid out again, which is what makes a long list slow.
		for order, want := range map[string]int{"abcde": 0, "bcdea": 1, "eabcd": 1, "cdeab": 2, "edcba": 4, "bxdea": 2} {
			if got, err := browser.Ask[int](page.Tab, "reorder", "abcde", order); err != nil || got != want {
				w.Errorf("%s took %d moves, want %d: %v", order, got, want, err)
			}
		}
	})
}

func TestAgentsAreStartedFromThePage(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.LogIn()
		page := w.Serve()
		page.Visit("/?token=" + page.Token)
		// A session's view is drawn anew when its agent gives it an id, and a click at that moment is lost.
		untilItHasItsID := func() {
			w.Helper()
			page.UntilHas(1, `main[data-view^="session "]:not([data-view*="pid-"], [data-view*="run-"])`)
		}
		page.Tap("Start an agent")
		page.Fill("Folder", "~/nowhere")
		w.Must(page.Do("choose", "Agent", "claude"))
		page.Tap("Headless")
		page.Fill("Task", "Make the file")
		page.Tap("Allow writes")
		page.Tolerate("/api/start")
		page.Tap("Start")
		page.UntilShows("no folder")
		page.Inspect()

		// A run's first id is not on the board for long, and the page asks what became of it.
		page.Tolerate("404")
		hang := model.NewGate()
		w.Model.Script("Make the file", model.Say("Done").SilentUntil(hang))
		page.Fill("Folder", "~/api")
		page.Tap("Start")
		w.UntilHeld(hang)
		untilItHasItsID()
		page.Tap("Stop")
		page.UntilShows("This ends its agent")
		page.Tap("Stop")
		page.UntilShows("Run again")
		w.Model.Script("Make the file", model.Bash("touch x"))
		page.Tap("Run again")
		w.UntilExists(rig.API + "/x")
		page.UntilShows(model.Closing)
		untilItHasItsID()

		page.Tap("Back", "Start an agent", "Headless", "Start")
		untilItHasItsID()
		page.Tap("Terminal")
		page.UntilShows("Claude Code v")
		page.Inspect()

		page.Tap("Overview", "Rename")
		page.Fill("Name", "Mover")
		page.Tap("Save", "Hide", "Unhide")
		thinking := model.NewGate()
		w.Model.Script("Think it over", model.Say("Thinking.").StreamingUntil(thinking))
		page.Fill("Message to Mover", "Think it over")
		page.Tap("Send")
		w.UntilHeld(thinking)
		page.Tap("Terminal")
		page.UntilShows("Thinking.")
		page.Tap("Interrupt")
		page.UntilShows("What should Claude do instead?")

		// The page follows the process to its new session.
		page.Tap("Overview")
		page.UntilShows("Last exchange")
		page.UntilHas(0, "textarea[readonly]")
		page.Fill("Message to Mover", "/clear")
		page.Tap("Send")
		page.UntilShows("Nothing has been said yet.")
	})
}
