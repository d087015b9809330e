//go:build linux

package main

import (
	"fmt"
	"slices"
	"time"
)

// samples are the times of repeated trials. There is at least one.
type samples []time.Duration

func (s samples) median() time.Duration { return median(s) }

// percentile is the least sample that so many in a hundred do not exceed.
func (s samples) percentile(percent int) time.Duration {
	return slices.Sorted(slices.Values(s))[(len(s)*percent+99)/100-1]
}

func (s samples) worst() time.Duration { return slices.Max(s) }

// against is the median of the trials' own ratios. Each pair ran in turn, so a machine whose speed wavers met both alike.
func (s samples) against(peers samples) float64 {
	ratios := make([]float64, len(s))
	for i := range s {
		ratios[i] = ratio(s[i], peers[i])
	}
	return median(ratios)
}

func median[T time.Duration | float64](values []T) T {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", ratio(d, time.Millisecond)) }
