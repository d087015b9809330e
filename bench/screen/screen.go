//go:build linux

// Package screen runs a program in a terminal of its own, and tells when something appeared there.
//
// The output goes through an emulator. Searching the bytes would not do: a program redraws only the cells that changed.
package screen

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// Screen is a program in a terminal.
type Screen struct {
	cmd     *exec.Cmd
	pty     *os.File
	changed chan struct{} // closed when the program has left the terminal

	mu       sync.Mutex
	emulator *vt.Emulator
	drawnAt  time.Time // when the last output arrived
}

// Start runs cmd in a new terminal.
func Start(cmd *exec.Cmd, columns, rows uint16) (*Screen, error) {
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		return nil, err
	}
	s := &Screen{cmd: cmd, pty: terminal, changed: make(chan struct{}, 1), emulator: vt.NewEmulator(int(columns), int(rows))}
	go s.draw()
	go s.answerQueries()
	return s, nil
}

func (s *Screen) draw() {
	defer close(s.changed)
	defer s.emulator.Close()
	output := make([]byte, 1<<16)
	for {
		n, err := s.pty.Read(output)
		arrived := time.Now()
		if err != nil {
			return
		}
		s.mu.Lock()
		_, _ = s.emulator.Write(output[:n]) // it fails only once it is closed
		s.drawnAt = arrived
		s.mu.Unlock()
		select {
		case s.changed <- struct{}{}:
		default:
		}
	}
}

func (s *Screen) answerQueries() {
	_, _ = io.Copy(s.pty, s.emulator)
	// If the program has gone, the emulator must still be rid of its answers, or it blocks.
	_, _ = io.Copy(io.Discard, s.emulator)
}

// Await waits until the text on the screen satisfies shows, and returns when the output that drew it arrived.
// If more output came before it could look, it returns that later time: it never errs on the early side.
func (s *Screen) Await(what string, patience time.Duration, shows func(text string) bool) (time.Time, error) {
	timeout := time.After(patience)
	for {
		s.mu.Lock()
		text, drawnAt := s.emulator.String(), s.drawnAt
		s.mu.Unlock()
		if shows(text) {
			return drawnAt, nil
		}
		select {
		case _, running := <-s.changed:
			if !running {
				return time.Time{}, fmt.Errorf("%s ended before it showed %s:\n%s", s.cmd.Path, what, text)
			}
		case <-timeout:
			return time.Time{}, fmt.Errorf("%s did not show %s within %v:\n%s", s.cmd.Path, what, patience, text)
		}
	}
}

// Type sends keys to the program.
func (s *Screen) Type(keys string) error {
	_, err := io.WriteString(s.pty, keys)
	return err
}

// PID is the program's process id.
func (s *Screen) PID() int { return s.cmd.Process.Pid }

// Kill ends the program at once, so that it spends nothing on leaving, and returns its accounts.
// It may be called again.
func (s *Screen) Kill() *os.ProcessState {
	if s.cmd.ProcessState == nil {
		_ = s.cmd.Process.Kill() // it may have ended by itself
		_ = s.cmd.Wait()         // it reports the kill
		s.pty.Close()
	}
	return s.cmd.ProcessState
}
