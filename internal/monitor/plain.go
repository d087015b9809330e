package monitor

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/flocktop/flocktop/internal/proc"
)

// plain is the settled processes that are no agent's and carry no clue. It is cached,
// as each costs the reading of a command line and an environment.
type plain struct {
	// Packed has the fingerprints in order, eight bytes each.
	Packed []byte `json:",omitempty"`
	set    map[uint64]struct{}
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
	if p.set == nil {
		p.set = make(map[uint64]struct{}, len(processes))
		for rest := p.Packed; len(rest) >= 8; rest = rest[8:] {
			p.set[binary.LittleEndian.Uint64(rest)] = struct{}{}
		}
	}
	for _, process := range processes {
		if !p.has(process) {
			others = append(others, process)
		}
	}
	if len(p.set) > len(processes)-len(others) {
		alive := slices.DeleteFunc(slices.Clone(processes), func(process *proc.Process) bool { return !p.has(process) })
		clear(p.set)
		for _, process := range alive {
			p.add(process)
		}
	}
	return others
}

func (p *plain) pack() {
	p.Packed = p.Packed[:0]
	for _, sum := range slices.Sorted(maps.Keys(p.set)) {
		p.Packed = binary.LittleEndian.AppendUint64(p.Packed, sum)
	}
}
