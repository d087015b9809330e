package monitor

import (
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/proc"
)

const (
	// shortestSpan is the least time that CPU use is measured over: the kernel counts in steps of 10 ms.
	shortestSpan = 200 * time.Millisecond
	// longestSpan is how old a sample may be. Beyond it, the figure would be an average of the past.
	longestSpan = time.Minute
	// sampleEvery keeps a sample in use while runs follow each other closely.
	sampleEvery = time.Second
)

// meter measures CPU use between samples. It is cached, so one run can use the last one's.
type meter struct {
	Older, Newer sample
	BusyAt       map[string]time.Time // when each working session's commands last used CPU

	percent map[proc.ID]float64
}

type sample struct {
	At    time.Time
	Times []cpuTime
}

type cpuTime struct {
	ID    proc.ID
	Nanos int64
}

func (m *meter) percentOf(id proc.ID) *float64 {
	if percent, ok := m.percent[id]; ok {
		return &percent
	}
	return nil
}

// sampleCPU measures each process since the last sample. If that leaves some
// unknown, a patient pass takes a new one and waits.
func (p *pass) sampleCPU(processes []*proc.Process) {
	m, now := &p.meter, p.now
	current := sample{At: now, Times: make([]cpuTime, len(processes))}
	for i, process := range processes {
		current.Times[i] = cpuTime{process.ID, int64(process.CPU)}
	}
	m.percent = map[proc.ID]float64{}
	for _, before := range []sample{m.Older, m.Newer} {
		m.compare(before, current, processes)
	}
	if len(m.percent) < len(processes) && p.patient {
		p.sleep(shortestSpan - p.Now().Sub(now))
		after := sample{At: now.Add(max(p.Now().Sub(now), shortestSpan)), Times: slices.Clone(current.Times)}
		for i, process := range processes {
			after.Times[i].Nanos = int64(p.procs.CPU(process))
		}
		m.compare(current, after, processes)
		m.Older, m.Newer = current, after
	} else if now.Sub(m.Newer.At).Abs() >= sampleEvery {
		m.Older, m.Newer = m.Newer, current
	}
}

// compare measures what it can between two samples. after is in the order of processes.
func (m *meter) compare(before, after sample, processes []*proc.Process) {
	span := after.At.Sub(before.At)
	if span < shortestSpan || span > longestSpan {
		return
	}
	used := make(map[proc.ID]int64, len(before.Times))
	for _, t := range before.Times {
		used[t.ID] = t.Nanos
	}
	for i, process := range processes {
		if earlier, known := used[process.ID]; known || process.StartedAt.After(before.At) {
			m.percent[process.ID] = 100 * float64(max(after.Times[i].Nanos-earlier, 0)) / float64(span)
		}
	}
}

func (p *pass) sleep(d time.Duration) {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-p.ctx.Done():
	}
}
