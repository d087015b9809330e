package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/demo"
)

// asks is a session that has waited for permission since pid minutes past eleven.
func asks(name string, pid int, promptID string) board.Session {
	s := waits(session(name, pid))
	s.Since = noon().Add(time.Duration(pid-60) * time.Minute)
	s.Prompt = &board.Prompt{ID: promptID, Text: "Bash: make " + name, Answerable: true, Options: []board.Option{{ID: board.Allow}, {ID: board.Deny}}}
	return s
}

func asksAtLength(lines int) board.Session {
	s := asks("ant", 1, "p1")
	for i := range lines {
		s.Prompt.Detail += fmt.Sprintf("+ line %d.\n", i)
	}
	s.Prompt.Detail = strings.TrimSpace(s.Prompt.Detail)
	return s
}

func TestFiveWaitsTakeFiveKeys(t *testing.T) {
	b := boardOf(asks("ant", 1, "p1"), asks("bee", 2, "p2"), asks("cat", 3, "p3"), asks("dog", 4, "p4"), asks("eel", 5, "p5"), session("fox", 6))
	b.Sessions[2].Reason, b.Sessions[2].Prompt.Options = board.Question, []board.Option{{ID: "1", Label: "Red"}, {ID: "2", Label: "Blue"}}
	ui := start(t, b)
	ui.resize(80, 24)
	ui.calmly("a", "d", "2")
	ui.shows("✓ allowed", "✓ denied", "claude (CAT): answered Blue")
	ui.calmly("a", "a")
	all := []string{"ant p1 allow", "bee p2 deny", "cat p3 2", "dog p4 allow", "eel p5 allow"}
	ui.did(all...)

	ui.calmly("a") // the board has not caught up yet
	ui.did(all...)
	ui.send(boardOf(asks("ant", 1, "again"), session("eel", 5)))
	ui.hides("✓ allowed")
	ui.calmly("w", "a")
	ui.did(append(all, "ant again allow")...)
}

func TestAHeldKeyAnswersOnlyOnePrompt(t *testing.T) {
	ui := start(t, boardOf(asks("ant", 1, "p1"), asks("bee", 2, "p2")))
	ui.calmly("a")
	ui.pass(660 * time.Millisecond) // X11's delay before a key repeats
	for range 200 {
		ui.press("a")
		ui.pass(40 * time.Millisecond)
	}
	ui.did("ant p1 allow")
	ui.calmly("a")
	ui.did("ant p1 allow", "bee p2 allow")
}

func TestTypingAnswersNothing(t *testing.T) {
	ui := start(t, boardOf(asks("ant", 1, "p1"), asks("bee", 2, "p2")))
	ui.press("a") // before the board was up
	ui.pass(time.Second)
	for _, key := range strings.Split("jakd", "") {
		ui.press(key)
		ui.pass(150 * time.Millisecond)
	}
	ui.pass(time.Second)
	ui.typeText("uadiHxx")
	ui.did()
}

func TestAPromptThatHasJustChangedIsNotAnswered(t *testing.T) {
	reworded := asks("ant", 1, "p1")
	reworded.Prompt.Detail = "and more"
	for name, next := range map[string]board.Session{"id": asks("ant", 1, "p2"), "detail": reworded, "session": asks("bee", 2, "p1")} {
		for _, key := range []string{"a", "d", "i"} {
			t.Run(name+" "+key, func(t *testing.T) {
				ui := start(t, boardOf(asks("ant", 1, "p1")))
				ui.pass(time.Minute)
				ui.send(boardOf(next))
				ui.pass(600 * time.Millisecond)
				ui.press(key)
				ui.did()
				ui.shows("nothing was done")
			})
		}
	}
}

func TestAnOlderWaitDoesNotTakeTheKey(t *testing.T) {
	ui := start(t, boardOf(asks("bee", 2, "p2")))
	ui.pass(time.Second)
	ui.send(boardOf(asks("ant", 1, "p1"), asks("bee", 2, "p2")))
	ui.press("a")
	ui.did("bee p2 allow")
}

func TestEveryLineIsShownBeforeItIsAllowed(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {200, 40}, {40, 10}, {30, 3}} {
		ui := start(t, nil)
		ui.resize(size[0], size[1])
		ui.send(boardOf(asksAtLength(70)))
		var shown strings.Builder
		for presses := 0; len(ui.deeds) == 0 && presses < 100; presses++ {
			ui.pass(noticeTime)
			shown.WriteString(ui.screen())
			ui.press("a")
			if len(ui.deeds) == 0 {
				shown.WriteString(ui.screen())
			}
		}
		ui.did("ant p1 allow")
		for i := range 70 {
			if !strings.Contains(shown.String(), fmt.Sprintf("line %d.", i)) {
				t.Errorf("at %v, line %d was never on screen", size, i)
			}
		}
	}
}

func TestSkippingToTheEndIsNotReading(t *testing.T) {
	ui := start(t, boardOf(asksAtLength(200)))
	ui.shows("a read on")
	ui.calmly("o", "G", "a")
	ui.did()
	ui.shows("had not seen all", "line 30.")
	ui.calmly("d")
	ui.did("ant p1 deny")
}

func TestAPromptBehindAnotherTabIsShownFirst(t *testing.T) {
	ui := start(t, boardOf(session("ant", 1)))
	ui.press("tab")
	ui.send(boardOf(asksAtLength(1)))
	ui.calmly("a")
	ui.did()
	ui.shows("line 0.")
	ui.calmly("a")
	ui.did("ant p1 allow")
}

func TestWhatCannotBeAnsweredSaysWhatCan(t *testing.T) {
	several := asks("ant", 1, "p1")
	several.Reason, several.Prompt.Options = board.Question, nil
	cut := asks("ant", 1, "p1")
	cut.Prompt.Text = strings.Repeat("x", agent.MaxPrompt) + "…"
	for _, c := range []struct {
		s         board.Session
		key, want string
	}{
		{session("ant", 1), "a", "asks nothing"},
		{waits(session("ant", 1)), "d", "enter goes there"},
		{asks("ant", 1, "p1"), "2", "takes a to allow"},
		{demo.Board(noon()).Sessions[1], "a", "from 1 to 3"},
		{demo.Board(noon()).Sessions[1], "4", "from 1 to 3"},
		{several, "1", "options are not known"},
		{cut, "a", "too long"},
	} {
		ui := start(t, boardOf(c.s))
		ui.calmly(c.key)
		ui.shows(c.want)
		ui.did()
	}
}

func TestASlowAnswerShowsAndItsRefusalIsNotLost(t *testing.T) {
	ui := start(t, boardOf(asks("ant", 1, "p1"), asks("bee", 2, "p2")))
	ui.pass(time.Second)
	_, first := ui.model.Update(keyPress("a"))
	ui.pass(time.Second)
	_, second := ui.model.Update(keyPress("a"))
	ui.shows("◌ allowing")
	ui.calmly("q")
	ui.err = &control.RefusedError{Reason: "the pane is in copy mode"}
	ui.run(first)
	ui.err = nil
	ui.run(second)
	ui.shows("✗ claude (ANT): nothing was sent: the pane is in copy mode")
	if len(ui.requests) > 0 {
		t.Fatalf("requests = %v", ui.requests)
	}

	ui.calmly("w")
	ui.pass(time.Second)
	_, again := ui.model.Update(keyPress("a"))
	ui.press("q")
	ui.run(again)
	ui.did("ant p1 allow", "bee p2 allow", "ant p1 allow")
	if !slices.Equal(ui.requests, []tea.Msg{tea.QuitMsg{}}) {
		t.Errorf("requests = %v, want it to quit now", ui.requests)
	}
}

func TestTheMouseAnswers(t *testing.T) {
	b := demo.Board(noon())
	ui := start(t, b)
	ui.pass(time.Second)
	button := tea.MouseClickMsg(ui.pointAt("allow once"))
	ui.send(button)
	ui.click("SQLite")
	first := b.Sessions[0].ID + " " + b.Sessions[0].Prompt.ID + " allow"
	ui.did(first)
	ui.pass(time.Second)
	ui.click("SQLite")
	ui.did(first, b.Sessions[1].ID+" "+b.Sessions[1].Prompt.ID+" 2")
}

func TestTheLongestWaitIsFoundWhateverTheOrderAndFilter(t *testing.T) {
	ui := start(t, boardOf(asks("ant", 1, "p1"), asks("bee", 2, "p2"), session("cat", 3)))
	ui.typeText("r/cat")
	ui.press("enter", "W")
	ui.jumpedTo("ant")
}

func TestInATallWindowTheKeysStandUnderThePromptAndTakeAClick(t *testing.T) {
	ui := start(t, boardOf(asks("ant", 1, "p1")))
	ui.resize(160, 45)
	if keys, prompt := ui.pointAt(" a  allow once").Y, ui.pointAt("│ Bash").Y; keys-prompt > 3 {
		t.Errorf("the keys are %d lines below the prompt:\n%s", keys-prompt, ui.screen())
	}
	ui.click(" a  allow once")
	ui.did()
	ui.pass(time.Second)
	ui.click(" d  deny")
	ui.did("ant p1 deny")
}

func TestAnErrorOffersAMessage(t *testing.T) {
	s := session("ant", 1)
	s.State, s.Reason, s.LastAction = board.Waiting, board.Error, "API Error: 400"
	ui := start(t, boardOf(s))
	ui.shows("m message   H hide   enter go there", "error   API Error: 400")
}

func TestTheAgentKeepsItsColumnAt80Cells(t *testing.T) {
	b := demo.Board(noon())
	b.Sessions[0].Agent, b.Sessions[0].Link, b.Sessions[0].Branch = "opencode", board.Inferred, "feature/checkout"
	ui := start(t, b)
	ui.resize(80, 24)
	ui.shows("AGENT", "opencode~")
}
