package monitor

import (
	"os"
	"strconv"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/runs"
)

// landlord returns the agent that started a process on its own terminal, or nil.
// The pane then shows that one, and gives it the keys.
func (p *pass) landlord(process *proc.Process) *proc.Process {
	for above := range process.Ancestors() {
		if above.TTY == "" || above.TTY != process.TTY {
			break
		}
		if p.roles[above] == agent.Session {
			return above
		}
	}
	return nil
}

// appAbove returns the editor or desktop app that runs a process. One that only gave it a terminal does not count.
func (p *pass) appAbove(process *proc.Process) string {
	for above := range process.Ancestors() {
		if above.TTY != process.TTY && process.TTY != "" {
			break
		}
		if app := agent.App(above); app != "" && p.roles[above] == agent.Stranger {
			return app
		}
		if above.TTY != process.TTY || p.roles[above] == agent.Session {
			break
		}
	}
	return ""
}

// LenderVariable holds the pid of a flocktop that has given its terminal to an agent, for the user to work in.
const LenderVariable = "FLOCKTOP_LENDER"

// isErrand reports whether some flocktop started the row's agent for its own ends, as in an alert's command.
// Its turn would otherwise raise the next alert. A client that a flocktop attached shows a real session.
func isErrand(r *row) bool {
	if r.Process == nil || r.Hosted {
		return false
	}
	for above := range r.Process.Ancestors() {
		if r.Process.TTY != "" && above.TTY != r.Process.TTY {
			break
		}
		if isFlocktop(above) {
			_, keeps := runs.KeptBy(above)
			return !keeps && r.Process.Marker(LenderVariable) != strconv.Itoa(above.PID)
		}
	}
	return false
}

func isFlocktop(p *proc.Process) bool {
	if p.PID != os.Getpid() {
		return proc.Program(p.Name) == "flocktop"
	}
	own, _ := os.Executable()
	return p.Exe() == own
}
