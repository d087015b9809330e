package monitor

import (
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/proc"
)

// bystanders are the settled processes that have no terminal, and nothing to do with an agent. A status bar counts
// the sessions every second, and like a live board it reads these only at the pace of thorough passes.
type bystanders struct {
	PIDs []int // in order
	At   time.Time
}

// scanForCounts reports whether it has left the bystanders out.
func (p *pass) scanForCounts() (partial bool, err error) {
	if age := p.now.Sub(p.bystanders.At); age < 0 || age >= thoroughEvery {
		return false, p.procs.Scan(p.now, true)
	}
	return true, p.procs.ScanWithout(p.now, p.bystanders.PIDs)
}

func (p *pass) noteBystanders() {
	p.bystanders = bystanders{At: p.now}
	isAgent := func(process *proc.Process) bool { _, has := p.roles[process]; return has }
	for _, process := range p.procs.All() {
		if process.TTY == "" && p.now.Sub(process.StartedAt) > settled && !isAgent(process) &&
			!slices.ContainsFunc(slices.Collect(process.Ancestors()), isAgent) {
			p.bystanders.PIDs = append(p.bystanders.PIDs, process.PID)
		}
	}
}
