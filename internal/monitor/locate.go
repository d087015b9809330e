package monitor

import (
	"fmt"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// locate finds a session's terminal, and reports whether the user has it on show.
func (p *pass) locate(process *proc.Process, s *board.Session) (visible bool) {
	evidence := board.Evidence{Topic: board.AboutTerminal, Source: "process", Saw: "it has no terminal"}
	if process != nil {
		s.PID = process.PID
	}
	if process != nil && process.TTY != "" {
		s.Terminal = &board.Terminal{TTY: process.TTY}
		evidence.Saw = "it runs on " + process.TTY + ", which is no known terminal's pane"
		if pane, ok := p.Pane(process); ok {
			s.Terminal, visible = &pane.Terminal, pane.Visible
			evidence.Source, evidence.Saw = pane.Kind, fmt.Sprintf("pane %s of %s has the process's tty, %s", pane.Pane, pane.Address, pane.TTY)
			// An old listing cannot say what the user sees now.
			visible = visible && !pane.At.Before(s.Since)
		}
	}
	s.Evidence = append(s.Evidence, evidence)
	return visible
}
