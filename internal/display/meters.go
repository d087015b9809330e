package display

import (
	"fmt"
	"math"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// Meters is a machine's load as it is shown, in percent. Each is NoReading if it is not known.
type Meters struct{ CPU, Memory int }

// NoReading stands for a share that has not been measured.
const NoReading = -1

// ReadMeters takes CPU use in steps, so that the jitter of a calm machine redraws nothing.
func ReadMeters(load *board.Load) Meters {
	const cpuStep = 5
	m := Meters{NoReading, NoReading}
	if load != nil && load.CPUPercent != nil {
		m.CPU = int(math.Round(*load.CPUPercent/cpuStep)) * cpuStep
	}
	if load != nil && load.MemoryTotal > 0 {
		m.Memory = int(math.Round(100 * float64(load.MemoryUsed) / float64(load.MemoryTotal)))
	}
	return m
}

// Line draws both bars. Its width does not depend on the readings.
func (m Meters) Line(cells int, figures bool) Line {
	gauge := func(label string, percent int) Line {
		line := Text(Faint, label).Join(meter(fullness(percent, Busy), percent, cells))
		switch {
		case !figures:
			return line
		case percent == NoReading:
			return line.Add(Faint, "    -")
		}
		return line.Add(Muted, fmt.Sprintf("%4d%%", percent))
	}
	return gauge("cpu ", m.CPU).Space(2).Join(gauge(lang.T("mem")+" ", m.Memory))
}

// fullness is the role of a context window that is this full.
func fullness(percent int, calm Role) Role {
	switch {
	case percent >= board.FullCritical:
		return Danger
	case percent >= board.FullWarning:
		return Caution
	}
	return calm
}

// meter draws a share as a bar, whose two parts differ in weight as well as in colour.
func meter(role Role, percent, cells int) Line {
	filled := min(max((percent*cells+50)/100, min(percent, 1), 0), cells)
	return Line(nil).Repeat(role, "━", filled).Repeat(Rule, "─", cells-filled)
}

// bar is a share of some cells, to half a cell. Anything at all shows.
func bar(share float64, cells int) Line {
	if share <= 0 || cells == 0 {
		return nil
	}
	halves := max(int(math.Round(share*float64(2*cells))), 1)
	return Line(nil).Repeat(Fresh, "━", halves/2).Repeat(Fresh, "╸", halves%2)
}
