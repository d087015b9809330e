//go:build linux

package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
)

// statusBarTime is long enough to include one of the calls that read every process.
const statusBarTime = 31 * time.Second

// oneline calls it once a second, as a status bar does. Some calls cost more than the rest, so the sums are compared.
func (b *bench) oneline() ([]result, error) {
	count := map[board.State]int{}
	for _, row := range b.load.Truth() {
		count[board.State(row.State)]++
	}
	want := display.Oneline(board.Counts{Waiting: count[board.Waiting], Working: count[board.Working], Idle: count[board.Idle]})
	var ours, theirs, calls time.Duration
	for began := time.Now(); time.Since(began) < statusBarTime; calls++ {
		time.Sleep(time.Until(began.Add(calls * time.Second)))
		output, cpu, err := b.runOnce("flocktop", "list", "--format", "oneline")
		if err != nil {
			return nil, err
		}
		if got := strings.TrimSpace(string(output)); got != want {
			return nil, fmt.Errorf("it printed %q, want %q", got, want)
		}
		ps, err := b.runPS()
		if err != nil {
			return nil, err
		}
		if calls > 0 { // the first has no cache
			ours, theirs = ours+cpu, theirs+ps
		}
	}
	ours, theirs = ours/(calls-1), theirs/(calls-1)
	return []result{{
		name: "`list --format oneline`, CPU", cost: ours, value: ratio(ours, theirs), target: target{limit: 0.5, format: "%.2f×"},
		figure: fmt.Sprintf("%s; ps %s", milliseconds(ours), milliseconds(theirs)),
	}}, nil
}
