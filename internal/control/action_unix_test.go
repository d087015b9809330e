//go:build linux || darwin

package control

import (
	"errors"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
)

// A headless run can stand below the message box that an earlier session left on the screen.
func TestNoKeyGoesToAProgramThatReadsNone(t *testing.T) {
	host, tty, err := pty.Open()
	if err != nil {
		t.Skip(err)
	}
	defer host.Close()
	defer tty.Close()
	var pane keyLog
	a := action{Target: &monitor.Target{
		Session: board.Session{Terminal: &board.Terminal{TTY: tty.Name()}}, Process: new(proc.Process), Procs: proc.NewTable(oneProcess{}, nil),
	}}
	if _, refused := errors.AsType[*RefusedError](a.press(t.Context(), &pane, terminal.Enter)); !refused || pane.keys != nil {
		t.Errorf("in line mode: refused %v, pressed %q", refused, pane.keys)
	}
	if _, err := term.MakeRaw(int(tty.Fd())); err != nil {
		t.Fatal(err)
	}
	if err := a.press(t.Context(), &pane, terminal.Enter); err != nil || len(pane.keys) != 1 {
		t.Errorf("in raw mode: %v, pressed %q", err, pane.keys)
	}
}
