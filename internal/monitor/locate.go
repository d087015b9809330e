package monitor

import (
	"fmt"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// locate finds a session's terminal, and reports whether the user has it on show.
func (p *pass) locate(process *proc.Process, s *board.Session) (visible bool) {
	evidence := board.Evidence{Topic: board.AboutTerminal, Source: "process", Saw: "it has no terminal"}
	if process != nil {
		s.PID = process.PID
		if parent := process.Parent(); p.roles[parent] == agent.Helper {
			s.LauncherPID = parent.PID
		}
	}
	if process != nil && process.TTY != "" {
		s.Terminal = &board.Terminal{TTY: process.TTY}
		evidence.Saw = "it runs on " + process.TTY + ", which is no known terminal's pane"
		if above := p.landlord(process); above != nil {
			evidence.Saw = fmt.Sprintf("it runs on %s, which belongs to the agent that started it, pid %d", process.TTY, above.PID)
		}
		if pane, ok := p.Pane(process); ok {
			s.Terminal = &pane.Terminal
			evidence.Source, evidence.Saw = pane.Kind, fmt.Sprintf("pane %s of %s has the process's tty, %s", pane.Pane, pane.Address, pane.TTY)
			if pane.Pane == "" {
				evidence.Saw = pane.Kind + " made the process's tty, " + pane.TTY + ", but does not tell its panes"
			}
			// Only a finished turn can be unseen, and an old listing cannot say what the user sees now.
			visible = s.State == board.Idle && p.terminals.OnShow(p.ctx, p.now, pane, p.procs, s.Since)
		}
	}
	s.Evidence = append(s.Evidence, evidence)
	return visible
}
