//go:build linux

package main

import (
	"fmt"
	"slices"
	"time"
)

// samples are the times of repeated trials. There is at least one.
type samples []time.Duration

func (s samples) median() time.Duration {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// percentile is the least sample that so many in a hundred do not exceed.
func (s samples) percentile(percent int) time.Duration {
	return slices.Sorted(slices.Values(s))[(len(s)*percent+99)/100-1]
}

func (s samples) worst() time.Duration { return slices.Max(s) }

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", ratio(d, time.Millisecond)) }
