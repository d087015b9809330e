package tui

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
)

func three() *board.Board { return boardOf(session("ant", 1), session("bee", 2), session("cat", 3)) }

func TestTheSelectionStaysOnItsSessionWhenRowsMove(t *testing.T) {
	ui := start(t, three())
	ui.press("j")
	ui.send(boardOf(waits(session("cat", 3)), session("ant", 1), session("bee", 2)))
	ui.selects("BEE")
	ui.press("enter")
	ui.jumpedTo("bee")
}

func TestTheSelectionFollowsItsProcessToANewID(t *testing.T) {
	ui := start(t, three())
	ui.press("j")
	replaced := session("bee", 2)
	replaced.State, replaced.Reason = board.Ended, board.Replaced
	ui.send(boardOf(session("ant", 1), session("cat", 3), session("dog", 2), replaced))
	ui.selects("DOG")
	ui.press("enter")
	ui.jumpedTo("dog")
}

func TestSessionsWithoutAProcessAreNotMistakenForEachOther(t *testing.T) {
	ui := start(t, boardOf(session("ant", 0), session("bee", 0)))
	ui.send(boardOf(session("bee", 0)))
	ui.press("enter")
	ui.jumpedTo()
}

func TestAKeyDoesNotActOnTheNeighbourOfASessionThatJustLeft(t *testing.T) {
	ui := start(t, three())
	ui.press("j")
	ui.send(boardOf(session("ant", 1), session("cat", 3)))
	ui.pass(200 * time.Millisecond)
	ui.press(" ", "enter")
	ui.jumpedTo()
	ui.shows("nothing was done", "Sessions")
	if len(ui.seen) > 0 {
		t.Errorf("marked %q as seen", ui.seen)
	}
	ui.pass(time.Second)
	ui.press("enter")
	ui.jumpedTo("cat")
}

func TestMovingTheCursorAimsAgain(t *testing.T) {
	ui := start(t, three())
	ui.send(boardOf(session("bee", 2), session("cat", 3)))
	ui.press("j", "enter")
	ui.jumpedTo("cat")
}

func TestKeysAreHarmlessWithNoSession(t *testing.T) {
	for _, b := range []*board.Board{nil, boardOf()} {
		ui := start(t, b)
		ui.press("j", "G", "enter", " ", "tab", "J", "s", "r", "p", "esc", "/", "x", "enter", "enter")
		ui.jumpedTo()
		ui.shows("Sessions")
		ui.hides("go there")
	}
}

func TestClickSelectsAndDoubleClickJumps(t *testing.T) {
	ui := start(t, three())
	ui.click("CAT")
	ui.selects("CAT")
	ui.pass(time.Second)
	ui.click("CAT")
	ui.jumpedTo()
	ui.click("CAT")
	ui.jumpedTo("cat")
}

func TestADoubleClickOnMovingRowsDoesNothing(t *testing.T) {
	for _, clicksBeforeTheMove := range []int{0, 1} {
		ui := start(t, three())
		bee := tea.MouseClickMsg(ui.pointAt("BEE"))
		for click := range 2 {
			if click == clicksBeforeTheMove {
				ui.send(boardOf(waits(session("cat", 3)), session("ant", 1), session("bee", 2)))
			}
			ui.send(bee)
		}
		ui.jumpedTo()
		ui.shows("nothing was done")
	}
}

func TestALongListScrollsWithTheCursor(t *testing.T) {
	b := boardOf()
	for i := range 40 {
		b.Sessions = append(b.Sessions, session(fmt.Sprintf("job%02d", i), i+1))
	}
	ui := start(t, b)
	ui.shows("↓ 25 more")
	ui.press("pgdown")
	ui.selects("JOB14")
	ui.press("G", "j")
	ui.selects("JOB39")
	ui.shows("↑ 25 more")
	ui.click("JOB30")
	wheel := ui.pointAt("JOB30")
	wheel.Button = tea.MouseWheelUp
	ui.send(tea.MouseWheelMsg(wheel))
	ui.selects("JOB29")
	ui.press("g")
	ui.selects("JOB00")
}

func TestAJumpsMessageFadesAndItsErrorStays(t *testing.T) {
	ui := start(t, three())
	ui.arrival.Message = "Now in work:2.0"
	ui.press("enter")
	ui.shows("Now in work:2.0")
	ui.pass(noticeTime)
	ui.hides("Now in")

	ui.err = errors.New("tmux said\n\x1b]0;owned\a")
	ui.press("enter")
	ui.pass(time.Hour)
	ui.shows("✗ tmux said ␛]0;owned␇")
	ui.press("j")
	ui.hides("tmux said")
}

func TestOneJumpRunsAtATime(t *testing.T) {
	ui := start(t, three())
	_, slow := ui.model.Update(keyPress("enter"))
	ui.press("j", "enter")
	ui.run(slow)
	ui.jumpedTo("ant")
}

func TestAnAttachIsHandedTheTerminal(t *testing.T) {
	ui := start(t, three())
	ui.arrival.Attach = &exec.Cmd{}
	ui.press("enter")
	want := fmt.Sprintf("%T", tea.ExecProcess(ui.arrival.Attach, nil)())
	if len(ui.requests) != 1 || fmt.Sprintf("%T", ui.requests[0]) != want {
		t.Errorf("requests = %#v, want one %s", ui.requests, want)
	}
	ui.send(new(model).attachEnded(errors.New("exit status 1")))
	ui.shows("attach: exit status 1")
}

func TestOpeningTheDetailMarksItSeenAndItClosesWithItsSession(t *testing.T) {
	ui := start(t, three())
	ui.err = errors.New("disk full")
	ui.press("j", " ")
	if !slices.Equal(ui.seen, []string{"bee"}) {
		t.Errorf("seen = %q", ui.seen)
	}
	ui.shows("BEE", "mark as seen: disk full")
	ui.hides("ANT")
	ui.send(boardOf(session("ant", 1)))
	ui.shows("ANT", "has left the board")
}

func TestTheDetailScrollsAndStartsAgainAtANewPrompt(t *testing.T) {
	asking := func(id string) *board.Board {
		s := waits(session("ant", 1))
		s.Prompt.ID, s.Prompt.Detail = id, strings.Repeat("filler\n", 60)+"the last line"
		return boardOf(s, session("bee", 2))
	}
	ui := start(t, asking("p1"))
	ui.press("J")
	ui.shows("↑ 9 more")
	wheel := ui.pointAt("filler")
	wheel.Button = tea.MouseWheelDown
	ui.send(tea.MouseWheelMsg(wheel))
	ui.send(asking("p1"))
	ui.shows("↑ 12 more")
	ui.press("j", "k")
	ui.hides("↑")
	ui.press(" ", "G")
	ui.shows("the last line")
	ui.send(asking("p2"))
	ui.shows("Bash: make")
}
