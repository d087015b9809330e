package wire

import "github.com/flocktop/flocktop/internal/board"

// Leftovers is what `leftovers --json` prints.
type Leftovers struct {
	Schema    int        `json:"schema"`
	Leftovers []Leftover `json:"leftovers"`
}

// Leftover is a tree of processes that a dead session left.
type Leftover struct {
	Host      string            `json:"host"`
	PID       int               `json:"pid"`
	Start     uint64            `json:"start"`
	Command   string            `json:"command"`
	Cwd       *string           `json:"cwd"`
	Agent     *string           `json:"agent"`
	Session   *string           `json:"session"`
	Title     *string           `json:"title"`
	Reason    board.Abandonment `json:"reason"`
	Evidence  string            `json:"evidence"`
	Certain   bool              `json:"certain"`
	Doubt     *string           `json:"doubt"`
	Kept      bool              `json:"kept"`
	Stale     bool              `json:"stale"`
	ReadOnly  bool              `json:"read_only"`
	Processes []Process         `json:"processes"`
}

// FromLeftovers converts leftovers. nil, which means that they were not looked for, stays nil.
func FromLeftovers(leftovers []board.Leftover) []Leftover {
	return each(leftovers, func(l *board.Leftover) Leftover {
		root := l.Root()
		return Leftover{
			Host: l.Host, PID: root.PID, Start: root.Start, Command: root.Command, Cwd: known(l.Cwd), Agent: known(l.Agent),
			Session: known(l.Session), Title: known(l.Title), Reason: l.Reason, Evidence: l.Evidence,
			Certain: l.Certain(), Doubt: known(l.Doubt), Kept: l.Kept, Stale: l.Stale, ReadOnly: l.ReadOnly, Processes: FromProcesses(l.Processes),
		}
	})
}

// FromProcesses converts processes.
func FromProcesses(processes []board.Process) []Process { return all(processes, fromProcess) }
