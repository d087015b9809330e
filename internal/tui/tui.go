// Package tui is the live board.
//
// The feed paces the backend's boards; boards, keys and clicks change the model; the
// model lays out a frame of display.Lines; the canvas renders the lines that changed.
// What a frame needs beyond the board is read on other goroutines, for as long as frames ask for it.
// Between events only a timer runs, set for the next age that will read differently.
package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"golang.org/x/term"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
)

// Backend supplies the boards, and does what the user asks.
type Backend interface {
	control.Control

	// Boards delivers the latest board, and is closed when the source stops.
	Boards() <-chan *board.Board
	// ShowEnded says whether later boards include the sessions that ended in the last 24 hours.
	// It must not block.
	ShowEnded(show bool)
}

// Options are the user's settings.
type Options struct {
	Sort  string // one of SortKeys; empty for the first
	Theme display.Theme
	Mouse bool
	Label string // shown prominently in the header
	Popup bool   // quit after a jump, and on Esc
	// Quiet says whether alerts are held, and until when: zero for no end. It may be nil.
	// It is asked for each frame, so it should be cheap.
	Quiet func() (until time.Time, on bool)
}

// ErrStopped means that the backend closed its channel while the board was on screen.
var ErrStopped = errors.New("the source of the board stopped")

// framesPerSecond bounds how long a change waits behind the one before it. After a pause a change
// is drawn at once. The renderer ticks for half a second after each frame, so more would cost CPU.
const framesPerSecond = 40

// Run shows the board until the user quits, a signal arrives or ctx is done, none of
// which is an error. The terminal is restored in every case.
func Run(ctx context.Context, backend Backend, o Options) error {
	// Bubble Tea handles SIGINT and SIGTERM itself.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	if screen := int(os.Stdout.Fd()); term.IsTerminal(screen) {
		go whenGone(ctx, screen, stop)
	}

	profile := colorProfile(os.Environ(), os.Getenv("NO_COLOR"))
	m, err := newModel(ctx, backend, o, profile > colorprofile.ASCII)
	if err != nil {
		return err
	}
	m.guessBackground(os.Getenv("COLORFGBG"))

	_, err = tea.NewProgram(m, tea.WithContext(ctx), tea.WithFPS(framesPerSecond), tea.WithColorProfile(profile)).Run()
	switch {
	case ctx.Err() != nil, errors.Is(err, tea.ErrInterrupted):
		return nil
	case err != nil:
		return fmt.Errorf("show the board: %w", err)
	}
	return m.failure
}

// whenGone notices the end of a terminal that sends no SIGHUP, as to a process in a session of its own.
func whenGone(ctx context.Context, terminal int, leave func()) {
	ticks := time.NewTicker(10 * time.Second)
	defer ticks.Stop()
	for term.IsTerminal(terminal) {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
	}
	leave()
}

// colorProfile stands in for Bubble Tea's own detection, which runs "tmux info"
// with no time limit, and heeds NO_COLOR only when it reads as a boolean.
func colorProfile(environ []string, noColor string) colorprofile.Profile {
	if noColor != "" {
		return colorprofile.ASCII
	}
	return max(colorprofile.Env(environ), colorprofile.ASCII)
}
