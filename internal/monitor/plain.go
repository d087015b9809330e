package monitor

import (
	"encoding/binary"
	"maps"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/proc"
)

// plain is the settled processes that are no agent's, no supervisor, and carry no clue. It is cached,
// as each costs the reading of a command line and an environment.
type plain struct {
	// Packed has the fingerprints in order, eight bytes each.
	Packed []byte
	// Boot is when the first process started. After the next one, the same fingerprints mean other processes.
	Boot time.Time
	set  map[uint64]struct{}
}

// fingerprint is FNV-1a. It covers the name, which changes when the process runs another program.
func fingerprint(process *proc.Process) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211
	sum := ((offset^uint64(process.PID))*prime ^ process.Start) * prime
	for i := range len(process.Name) {
		sum = (sum ^ uint64(process.Name[i])) * prime
	}
	return sum
}

func (p *plain) has(process *proc.Process) bool {
	_, found := p.set[fingerprint(process)]
	return found
}

func (p *plain) add(process *proc.Process) { p.set[fingerprint(process)] = struct{}{} }

// sift returns the processes that are not plain, and forgets those that have gone.
func (p *plain) sift(processes []*proc.Process) (others []*proc.Process) {
	if p.set == nil && len(processes) > 0 {
		p.unpack(processes[0].StartedAt)
	}
	alive := make([]uint64, 0, len(p.set))
	for _, process := range processes {
		if p.has(process) {
			alive = append(alive, fingerprint(process))
		} else {
			others = append(others, process)
		}
	}
	if len(alive) < len(p.set) {
		clear(p.set)
		for _, sum := range alive {
			p.set[sum] = struct{}{}
		}
	}
	return others
}

func (p *plain) unpack(boot time.Time) {
	if p.Boot.Sub(boot).Abs() > time.Second { // it is worked out from the clock, so it wavers
		p.Boot, p.Packed = boot, nil
	}
	p.set = make(map[uint64]struct{}, len(p.Packed)/8)
	for rest := p.Packed; len(rest) >= 8; rest = rest[8:] {
		p.set[binary.LittleEndian.Uint64(rest)] = struct{}{}
	}
}

func (p *plain) pack() {
	p.Packed = p.Packed[:0]
	for _, sum := range slices.Sorted(maps.Keys(p.set)) {
		p.Packed = binary.LittleEndian.AppendUint64(p.Packed, sum)
	}
}
