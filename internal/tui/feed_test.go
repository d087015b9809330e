package tui

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
)

func TestNewsIsShownAtOnceAndFiguresAtACalmPace(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*board.Board)
		delay  time.Duration
	}{
		"a wait":         {func(b *board.Board) { b.Sessions[1] = waits(b.Sessions[1]) }, 0},
		"another prompt": {func(b *board.Board) { b.Sessions[0].Prompt.ID = "p2" }, 0},
		"a session left": {func(b *board.Board) { b.Sessions = b.Sessions[:1] }, 0},
		"a terminal":     {func(b *board.Board) { b.Sessions[1].Terminal = &board.Terminal{Pane: "%1"} }, 0},
		"a problem":      {func(b *board.Board) { b.Problems = []board.Problem{{Source: "tmux"}} }, 0},
		"cpu":            {func(b *board.Board) { b.Sessions[1].CPUPercent = new(50.0) }, pastNextPoll},
		"a plan's limit": {func(b *board.Board) { b.Load, b.Limits = new(board.Load), []board.Limit{{UsedPercent: 5}} }, pastNextPoll},
		"a tool call":    {func(b *board.Board) { b.Sessions[1].Reason = board.Tool }, pastNextPoll},
	} {
		synctest.Test(t, func(t *testing.T) {
			usual := func() *board.Board { return boardOf(waits(session("ant", 1)), session("bee", 2)) }
			changed := usual()
			c.change(changed)
			boards := make(chan *board.Board, 3)
			boards <- usual()
			boards <- usual()
			boards <- changed
			f, start := feed{ctx: t.Context(), boards: boards}, time.Now()
			f.next()
			if got := f.next(); got != tea.Msg(changed) || time.Since(start) != c.delay {
				t.Errorf("%s: latest board %t after %v, want it after %v", name, got == tea.Msg(changed), time.Since(start), c.delay)
			}
		})
	}
}

func TestFramesFallInStepWithThePolls(t *testing.T) {
	const pollEvery = 2 * time.Second
	for _, afterNews := range []time.Duration{100 * time.Millisecond, time.Second, 1900 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			boards := make(chan *board.Board, 8)
			boards <- boardOf(session("ant", 1))
			f := feed{ctx: t.Context(), boards: boards}
			f.next()
			for poll := range 4 {
				time.AfterFunc(afterNews+time.Duration(poll)*pollEvery, func() {
					b := boardOf(session("ant", 1))
					b.At, b.Sessions[0].CPUPercent = time.Now(), new(float64(poll))
					boards <- b
				})
			}
			for range 3 {
				if f.next(); !f.shown.At.Equal(time.Now()) {
					t.Errorf("with polls %v after the news, a frame shows figures that are %v old", afterNews, time.Since(f.shown.At))
				}
			}
		})
	}
}

func TestTheBoardQuitsWhenItsSourceStops(t *testing.T) {
	boards := make(chan *board.Board)
	close(boards)
	ui := start(t, three())
	ui.send((&feed{ctx: t.Context(), boards: boards}).next())
	if !errors.Is(ui.model.failure, ErrStopped) || !slices.Equal(ui.requests, []tea.Msg{tea.QuitMsg{}}) {
		t.Errorf("failure = %v, requests = %v", ui.model.failure, ui.requests)
	}
}
