package tui

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
)

func TestStopTakesASecondDeliberatePress(t *testing.T) {
	ui := start(t, three())
	ui.calmly("x")
	ui.shows("Stop claude (ANT)?")
	for range 100 { // held
		ui.pass(40 * time.Millisecond)
		ui.press("x")
	}
	ui.pass(confirmTime)
	ui.calmly("x", "tab", "x", "j", "x")
	ui.send(boardOf(session("ant", 1), session("cat", 3)))
	ui.calmly("x")
	ui.did()
	ui.calmly("x")
	ui.did("cat stop")
	ui.shows("claude (CAT): stopped")
}

func TestAMessageIsEditedAndGoesToTheSessionItWasBegunFor(t *testing.T) {
	ui := start(t, three())
	ui.press("j", "m")
	ui.typeText("add xx")
	ui.press("ctrl+w")
	ui.send(tea.PasteMsg{Content: "設定\r\n\tquit\rend"})
	ui.press("up", "home", "-", "down", "backspace", "ctrl+e", "ctrl+j", "!")
	ui.send(boardOf(asks("cat", 3, "p1"), session("ant", 1), session("bee", 2)))
	ui.click("CAT")
	ui.shows("Message to BEE")
	ui.press("enter")
	ui.did("bee send add 設定\n-\tquit\nnd\n!")
	ui.shows("has arrived")
	ui.press("m")
	ui.hides("設定")
}

func TestAMessageIsNeverLost(t *testing.T) {
	ui := start(t, three())
	ui.typeText("mhello")
	ui.press("esc")
	ui.shows("m your draft")
	ui.err = errors.New("it has a draft")
	ui.press("m", "enter")
	ui.shows("✗ claude (ANT): it has a draft")
	ui.press("m")
	ui.send(tea.PasteMsg{Content: strings.Repeat("x", editorLimit)})
	ui.shows("over 64K")
	ui.send(boardOf(session("bee", 2)))
	ui.calmly("enter")
	ui.shows("hello", "has left the board")
	ui.did("ant send hello")
}

func TestNameInterruptAndHide(t *testing.T) {
	b := three()
	b.Sessions[0].Name, b.Sessions[2].Hidden = "old", true
	ui := start(t, b)
	ui.shows("2 working", "1 hidden")
	ui.hides("CAT")
	ui.press("n")
	ui.send(tea.PasteMsg{Content: strings.Repeat("x", 100)})
	ui.press("enter")
	ui.shows("at most 48", "Name for old")
	ui.press("ctrl+u", "n", "e", "w", "enter")
	ui.calmly("i", "H", ".", "G", "H")
	ui.did("ant name new", "ant interrupt", "ant hide true", "cat hide false")
	ui.shows("● hidden")
}

func TestNoGuardWhereNothingElseWasAimedAt(t *testing.T) {
	for _, pid := range []int{7, 8} { // 8 is the worker that its launcher starts
		ui := start(t, boardOf())
		starting, started := session("claude:pid-7", 7), session("claude:ant", pid)
		starting.Terminal, started.Terminal = &board.Terminal{TTY: "/dev/pts/1"}, &board.Terminal{TTY: "/dev/pts/1"}
		ui.send(boardOf(starting))
		ui.press("enter")
		ui.click("PID-7")
		ui.send(boardOf(started))
		ui.click("CLAUDE:ANT")
		ui.press("enter")
		ui.jumpedTo("claude:pid-7", "claude:ant", "claude:ant")
	}
}

func TestAPopupClosesOnAJumpAndOnEsc(t *testing.T) {
	for _, c := range []struct {
		keys  string
		err   error
		quits bool
	}{{"enter", nil, true}, {"enter", errors.New("gone"), false}, {"esc", nil, true}, {"/ a enter esc", nil, false}, {"? esc", nil, false}} {
		ui := startWith(t, Options{Popup: true}, true, three())
		ui.err = c.err
		if ui.press(strings.Fields(c.keys)...); slices.Equal(ui.requests, []tea.Msg{tea.QuitMsg{}}) != c.quits {
			t.Errorf("%+v: requests = %v", c, ui.requests)
		}
	}
}

func TestTheHeaderShowsQuietUntilItEnds(t *testing.T) {
	ui := startWith(t, Options{Quiet: func() (time.Time, bool) { return noon().Add(time.Hour), true }}, true, three())
	ui.shows("quiet until 13:00")
	ui.pass(time.Hour)
	ui.hides("quiet")
}

func TestACrashIsNewsAndReadingASessionMarksItSeen(t *testing.T) {
	crashed, done := session("ant", 0), session("bee", 2)
	crashed.State, crashed.Reason, crashed.Unseen, crashed.Resume = board.Ended, board.Crashed, true, &board.Command{Args: []string{"claude"}}
	done.State, done.Unseen = board.Idle, true
	ui := start(t, boardOf(crashed, done))
	ui.shows("✗ 1 failed  ✓ 1 done", "✗ crashed", "R resume")
	ui.hides("1 ended", "1 idle")
	if ui.calmly("o", "esc", "j", "tab"); !slices.Equal(ui.seen, []string{"ant", "bee"}) {
		t.Errorf("seen: %q", ui.seen)
	}
}
