// Package proctest is a process table in memory, so that tests never read the real one.
package proctest

import (
	"maps"
	"slices"

	"github.com/flocktop/flocktop/internal/proc"
)

// Process is one made-up or recorded process.
type Process struct {
	proc.Stat
	Args    []string
	Env     map[string]string
	Cwd     string
	Exe     string
	Files   []string
	Ports   []int
	Cell    proc.Cell
	Foreign bool  // another user's
	Hidden  bool  // the system hides its environment
	Denied  error // what reading anything but its Stat fails with

	Stubborn bool          // only Kill ends it
	Immortal bool          // nothing does
	Signals  []proc.Signal // those that it was sent
}

// System implements proc.System.
type System struct {
	Processes map[int]*Process
	Space     proc.Domain
	Sample    proc.Load
	Broken    error // what listing the processes fails with
}

// Add puts a process in the table, in place of any that has its pid.
func (s *System) Add(p *Process) *Process {
	if s.Processes == nil {
		s.Processes = map[int]*Process{}
	}
	s.Processes[p.PID] = p
	return p
}

func ask[T any](s *System, pid int, field func(*Process) T) (value T, err error) {
	switch p := s.Processes[pid]; {
	case p == nil:
		return value, proc.ErrGone
	case p.Denied != nil:
		return value, p.Denied
	default:
		return field(p), nil
	}
}

// PIDs implements proc.System.
func (s *System) PIDs(dst []int) ([]int, error) {
	return slices.AppendSeq(dst, maps.Keys(s.Processes)), s.Broken
}

// Stat implements proc.System.
func (s *System) Stat(pid int) (proc.Stat, error) {
	if p := s.Processes[pid]; p != nil {
		return p.Stat, nil
	}
	return proc.Stat{}, proc.ErrGone
}

// Resident implements proc.System.
func (*System) Resident(stat proc.Stat) int64 { return stat.RSS }

// Mine implements proc.System.
func (s *System) Mine(pid int) bool { return s.Processes[pid] != nil && !s.Processes[pid].Foreign }

// Args implements proc.System.
func (s *System) Args(pid int) ([]string, error) {
	return ask(s, pid, func(p *Process) []string { return p.Args })
}

// Environ implements proc.System.
func (s *System) Environ(pid int) ([]byte, error) {
	if p := s.Processes[pid]; p != nil && p.Hidden {
		return nil, proc.ErrHidden
	}
	return ask(s, pid, func(p *Process) (environ []byte) {
		for name, value := range p.Env {
			environ = append(environ, name+"="+value+"\x00"...)
		}
		return environ
	})
}

// Cwd implements proc.System.
func (s *System) Cwd(pid int) (string, error) {
	return ask(s, pid, func(p *Process) string { return p.Cwd })
}

// Exe implements proc.System.
func (s *System) Exe(pid int) (string, error) {
	return ask(s, pid, func(p *Process) string { return p.Exe })
}

// Files implements proc.System.
func (s *System) Files(pid int) ([]string, error) {
	return ask(s, pid, func(p *Process) []string { return p.Files })
}

// Ports implements proc.System.
func (s *System) Ports(ids []proc.ID) (map[proc.ID][]int, error) {
	ports := map[proc.ID][]int{}
	for _, id := range ids {
		if found, err := ask(s, id.PID, func(p *Process) []int { return append([]int{}, p.Ports...) }); err == nil {
			ports[id] = found
		}
	}
	return ports, nil
}

// Domain implements proc.System.
func (s *System) Domain() proc.Domain { return s.Space }

// Signal implements proc.System.
func (s *System) Signal(id proc.ID, signal proc.Signal) error {
	p := s.Processes[id.PID]
	if p == nil || p.ID != id {
		return proc.ErrGone
	}
	if p.Signals = append(p.Signals, signal); !p.Immortal && (signal == proc.Kill || signal == proc.Terminate && !p.Stubborn) {
		s.End(id.PID)
	}
	return nil
}

// Cell implements proc.System.
func (s *System) Cell(pid int) (proc.Cell, error) {
	return ask(s, pid, func(p *Process) proc.Cell { return p.Cell })
}

// Load implements proc.System.
func (s *System) Load() (proc.Load, error) { return s.Sample, nil }

// End removes a process, and gives its children to pid 1, unless their parent is fixed.
func (s *System) End(pid int) {
	delete(s.Processes, pid)
	for _, p := range s.Processes {
		if p.PPID == pid && !p.FixedParent {
			p.PPID = 1
		}
	}
}
