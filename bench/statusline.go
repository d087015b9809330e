//go:build linux

package main

import (
	"fmt"
	"strings"
	"time"
)

// statusLineCost times the call that each session makes, and the look at the machine that they share.
func (b *bench) statusLineCost() ([]result, error) {
	const input = `{"session_id":"1e829dc7-41fa-4678-9619-53bafb253828","cwd":"/home/user/api",` +
		`"rate_limits":{"five_hour":{"used_percentage":%d,"resets_at":%d}}}`
	resets := time.Now().Add(time.Hour).Unix()
	var calls, refreshes samples
	for trial := range b.trials {
		_, cpu, err := b.runOnce("flocktop", "statusline", "--refresh")
		if err != nil {
			return nil, err
		}
		cmd := program("flocktop", "statusline")
		cmd.Stdin = strings.NewReader(fmt.Sprintf(input, trial, resets)) // news each time, which must be written
		output, err := cmd.CombinedOutput()
		// It exits 0 whatever happens, so only the line shows that it did its work.
		if err != nil || !strings.Contains(string(output), "◆") || !strings.Contains(string(output), "leftovers") {
			return nil, fmt.Errorf("statusline printed %q: %w", output, err)
		}
		calls, refreshes = append(calls, cpuSpent(cmd.ProcessState)), append(refreshes, cpu)
	}
	return []result{{
		name:   "`statusline`, CPU",
		figure: "median; worst " + milliseconds(calls.worst()) + "; the refresh that all sessions share takes " + milliseconds(refreshes.median()),
		value:  ratio(calls.median(), time.Millisecond),
		target: target{limit: 10, format: "%.1f ms"},
	}}, nil
}
