package tui

import (
	"errors"
	"reflect"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
)

func TestTheFormStartsWhatItShowsAndKeepsItAfterAFailure(t *testing.T) {
	ant := session("ant", 1)
	ant.Cwd = "/src/api"
	ui := start(t, boardOf(ant))
	ui.press("N")
	ui.shows("● claude", "/src/api", "● in tmux")
	ui.hides("grok") // it is not installed
	ui.press("l", "tab")
	ui.typeText("-v2")
	ui.press("tab", "left", "enter") // there is no prompt yet
	ui.typeText("quit")
	ui.send(tea.PasteMsg{Content: "\r\n-x;"})
	ui.err = errors.New("there is no folder")
	ui.press("enter")
	ui.shows("there is no folder", "● headless, may write", "-x;")
	for width := range 40 {
		ui.resize(width, width/4)
	}
	ui.resize(80, 24)
	ui.err = nil
	ui.press("esc", "N", "enter")
	ui.hides("Start an agent")

	ui.press("N")
	ui.shows("● headless, read-only")
	ui.press("left", "left", "enter")
	writes := board.Launch{Agent: "codex", Folder: "/src/api-v2", Headless: true, Prompt: "quit\n-x;", AllowWrites: true}
	if want := []board.Launch{writes, writes, {Agent: "opencode", Folder: "/src/api", Attach: true}}; !reflect.DeepEqual(ui.launches, want) {
		t.Fatalf("started %+v, want %+v", ui.launches, want)
	}
}

func TestOnlyAFailedRunIsRetried(t *testing.T) {
	working, failed := session("ant", 1), session("bee", 0)
	working.Run = &board.Run{ID: "run-a", Status: board.RunRunning}
	failed.State, failed.Reason, failed.Run = board.Ended, board.Error, &board.Run{ID: "run-b", Status: board.RunFailed, Error: "not logged in"}
	ui := start(t, boardOf(working, failed))
	ui.calmly("ctrl+r")
	ui.shows("Only a headless run")
	ui.calmly("j")
	ui.shows("not logged in", "ctrl+r retry")
	ui.calmly("ctrl+r")
	ui.did("bee retry")
	ui.send(boardOf(failed))
	ui.shows("ANT: the run is over")
}

func TestChoicesThatDoNotFitGoOnToAnotherLine(t *testing.T) {
	lines, cursor := radio([]string{"claude", "codex", "gemini"}, 2, 20)
	if len(lines) != 2 || lines[0].String() != "○ claude   ○ codex" || lines[1].String() != "● gemini" || cursor != 1 {
		t.Errorf("got %v, with the cursor on line %d", lines, cursor)
	}
}
