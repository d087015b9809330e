package bus

import (
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/fleet"
)

// What counts as a move in CPU, in points, and in memory, as a fraction.
const (
	cpuStep    = 10
	memoryStep = 0.1
)

// lifeOf is how long what was sent may stand, now that the row is different.
func (p *pace) lifeOf(sent, now row) time.Duration {
	was, is := sent.withoutFigures(), now.withoutFigures()
	switch {
	case !reflect.DeepEqual(was.withoutProgress(), is.withoutProgress()):
		return 0
	case !reflect.DeepEqual(was, is), sent.figures().measured != now.figures().measured:
		return p.progress
	case sent.figures().farFrom(now.figures()):
		return p.beat
	}
	return p.rewrite
}

// withoutFigures leaves out what differs at every look.
func (r row) withoutFigures() row {
	if r.Session != nil {
		s := *r.Session
		s.CPUPercent, s.RSSBytes, s.Processes = nil, nil, unmeasured(s.Processes)
		r.Session = &s
	}
	if r.Rest != nil {
		r.Rest = withLeftoverProcesses(*r.Rest, unmeasured)
	}
	return r
}

func unmeasured(processes []board.Process) []board.Process {
	processes = slices.Clone(processes)
	for i := range processes {
		processes[i].CPUPercent, processes[i].RSSBytes = nil, 0
	}
	return processes
}

// withoutProgress leaves out what changes all through a turn, and needs nobody's attention.
func (r row) withoutProgress() row {
	if r.Session != nil {
		s := *r.Session
		s.LastAction, s.LastReply, s.LastActive, s.Failures = "", "", time.Time{}, 0
		s.Usage, s.Context, s.Todo, s.Health, s.Ports, s.Processes, s.Subagents, s.Evidence = nil, nil, nil, nil, nil, nil, nil, nil
		if s.State == board.Working {
			s.Reason, s.Since = "", time.Time{}
		}
		r.Session = &s
	}
	if r.Rest != nil {
		r.Rest = withLeftoverProcesses(*r.Rest, rootOnly)
		r.Rest.Limits = nil
	}
	return r
}

func rootOnly(processes []board.Process) []board.Process { return processes[:1] }

func withLeftoverProcesses(rest fleet.Rest, change func([]board.Process) []board.Process) *fleet.Rest {
	rest.Leftovers = slices.Clone(rest.Leftovers)
	for i := range rest.Leftovers {
		rest.Leftovers[i].Processes = change(rest.Leftovers[i].Processes)
	}
	return &rest
}

type figures struct {
	measured    bool
	cpu, memory float64
}

func (r row) figures() (f figures) {
	add := func(cpu *float64, memory *int64) {
		if cpu != nil {
			f.measured, f.cpu = true, f.cpu+*cpu
		}
		if memory != nil {
			f.memory += float64(*memory)
		}
	}
	if r.Session != nil {
		add(r.Session.CPUPercent, r.Session.RSSBytes)
		return f
	}
	for i := range r.Rest.Leftovers {
		for _, p := range r.Rest.Leftovers[i].Processes {
			add(p.CPUPercent, &p.RSSBytes)
		}
	}
	return f
}

func (f figures) farFrom(now figures) bool {
	return math.Abs(now.cpu-f.cpu) >= cpuStep || math.Abs(now.memory-f.memory) > memoryStep*f.memory
}
