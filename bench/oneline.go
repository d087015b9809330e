//go:build linux

package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
)

// statusBarCalls are enough to include one of those that read every process.
const statusBarCalls = 31

// oneline calls it once a second, as a status bar does. Some calls cost more than the rest, so the sums are compared.
func (b *bench) oneline() ([]result, error) {
	count := map[board.State]int{}
	for _, row := range b.load.Truth() {
		count[board.State(row.State)]++
	}
	want := display.Oneline(board.Counts{Waiting: count[board.Waiting], Working: count[board.Working], Idle: count[board.Idle]})
	var ours, theirs time.Duration
	second := time.NewTicker(time.Second)
	defer second.Stop()
	for call := range 1 + statusBarCalls {
		<-second.C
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
		if call > 0 { // the first has no cache
			ours, theirs = ours+cpu, theirs+ps
		}
	}
	ours, theirs = ours/statusBarCalls, theirs/statusBarCalls
	return []result{{
		name: "`list --format oneline`, CPU", cost: ours, value: ratio(ours, theirs), target: target{limit: 0.5, format: "%.2f×"},
		figure: fmt.Sprintf("%s; ps %s", milliseconds(ours), milliseconds(theirs)),
	}}, nil
}
