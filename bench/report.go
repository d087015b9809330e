//go:build linux

package main

import (
	"fmt"
	"io"
	"text/tabwriter"
	"time"
)

// result is one row of the table.
type result struct {
	name   string
	value  float64
	figure string // what the value was worked out from
	target target
	cost   time.Duration // flocktop's own CPU time, where the value is a ratio of it
}

// target is the most that a value may be.
type target struct {
	limit     float64
	exclusive bool // the limit itself is too much
	format    string
}

func (t target) holds(value float64) bool {
	return value < t.limit || value == t.limit && !t.exclusive
}

func (t target) String() string {
	if t.exclusive {
		return "under " + fmt.Sprintf(t.format, t.limit)
	}
	return "at most " + fmt.Sprintf(t.format, t.limit)
}

// report prints the table, as Markdown for docs/performance.md, and fails if a target is missed.
func report(out io.Writer, results []result) error {
	if len(results) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(out, 0, 0, 1, ' ', 0)
	row := func(name, value, target, holds, figure string) {
		fmt.Fprintf(table, "| %s\t| %s\t| %s\t| %s\t| %s\t|\n", name, value, target, holds, figure)
	}
	row("Measure", "Result", "Target", "Holds", "From")
	row("---", "---", "---", "---", "---")
	missed := 0
	for _, r := range results {
		holds := "yes"
		if !r.target.holds(r.value) {
			holds = "NO"
			missed++
		}
		row(r.name, fmt.Sprintf(r.target.format, r.value), r.target.String(), holds, r.figure)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if missed > 0 {
		return fmt.Errorf("missed %d of %d targets", missed, len(results))
	}
	return nil
}
