package monitor

import (
	"cmp"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// harnessVariable is the label that OpenHarness launches an agent with.
const harnessVariable = "HARNESS_DSH"

// run is a session in one process. When it is resumed in another, that may be set up differently.
type run struct {
	session string
	process proc.ID
}

// setUp adds what every agent's process tells, and keeps what was known of a run where it can no longer be read.
func (p *pass) setUp(rows []*row) {
	earlier := p.setups
	p.setups = make(map[run]board.Setup, len(rows))
	for _, r := range rows {
		key := run{session: r.ID}
		if process := cmp.Or(r.Process, r.Server, r.leader()); process != nil {
			key.process, r.Setup.App = process.ID, cmp.Or(r.Setup.App, p.appAbove(process))
			if process.HasEnviron() {
				r.Setup.Harness = board.Known(process.Marker(harnessVariable))
			}
		}
		r.Setup = r.Setup.Over(earlier[key])
		p.setups[key] = r.Setup
	}
}
