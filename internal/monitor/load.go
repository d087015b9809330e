package monitor

import (
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// load measures the whole machine since the last poll.
func (p *pass) load() *board.Load {
	if !p.query.Load {
		return nil
	}
	if p.depth == glance {
		return p.machine.load
	}
	now, err := p.System.Load()
	if err != nil {
		return nil
	}
	load := &board.Load{Cores: now.Cores, MemoryUsed: now.MemoryUsed, MemoryTotal: now.MemoryTotal}
	if before := p.machine.sample; before.Total > 0 && now.Total > before.Total {
		load.CPUPercent = new(100 * float64(max(now.Busy-before.Busy, 0)) / float64(now.Total-before.Total))
	}
	p.machine = machine{now, load}
	return load
}

// machine is the last sample of the whole machine, and what it showed.
type machine struct {
	sample proc.Load
	load   *board.Load
}
