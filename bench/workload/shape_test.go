//go:build linux

package workload

import (
	"maps"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/bench/transcript"
)

func TestCast(t *testing.T) {
	states, titles := map[string]int{}, socketProbeTitle
	for _, r := range cast() {
		states[r.activity.state()]++
		titles += "\n" + r.title
	}
	if want := map[string]int{"waiting": 3, "working": 5, "idle": 4}; !maps.Equal(states, want) {
		t.Errorf("states = %v, want %v", states, want)
	}
	for _, title := range []string{fileProbeTitle, titleProbeTitle, socketProbeTitle} {
		if n := strings.Count(titles, title); n != 1 {
			t.Errorf("%q matches %d rows, want 1", title, n)
		}
	}
}

func TestSharesSpendTheBudget(t *testing.T) {
	const count, budget = 1000, 1_000_000
	total := 0
	for _, part := range shares(transcript.NewDice(1), count, budget, 1.5) {
		total += part
	}
	if total > budget || total < budget-count {
		t.Errorf("the parts add up to %d, want %d less rounding", total, budget)
	}
}
