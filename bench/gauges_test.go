//go:build linux

package main

import (
	"fmt"
	"testing"
)

func TestAGaugeTellsALeakFromSettlingAndSpikes(t *testing.T) {
	for holds, readings := range map[bool][]float64{
		true:  {1, 3, 5, 9, 9, 9, 9, 9, 9, 9, 50, 10},
		false: {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12},
	} {
		if r := (&gauge{format: "%.0f", slack: 1, readings: readings}).growth(); r.target.holds(r.value) != holds {
			t.Errorf("%v gives %+v", readings, r)
		}
	}
}

func TestGoroutinesAreCountedFromTheTrace(t *testing.T) {
	var c goroutineCount
	fmt.Fprint(&c, "SCHED 0ms: gomaxprocs=1\n  P0: status=0\n  G1: status=4(select) m=nil\n  G2: stat")
	fmt.Fprint(&c, "us=6() m=nil\n  G3: status=1() m=nil\nSCHED 2000ms: gomaxprocs=1\n  G1: status=4(select) m=nil\n")
	if got := c.last.Load(); got != 2 {
		t.Errorf("got %d, want 2", got)
	}
}
