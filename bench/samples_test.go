//go:build linux

package main

import (
	"testing"
	"time"
)

func TestSamples(t *testing.T) {
	for _, test := range []struct {
		samples       samples
		median, worst time.Duration
	}{
		{samples{5}, 5, 5},
		{samples{900, 1, 3}, 3, 900},
		{samples{8, 2, 900, 4}, 6, 900},
	} {
		if median, worst := test.samples.median(), test.samples.worst(); median != test.median || worst != test.worst {
			t.Errorf("%v has median %v and worst %v, want %v and %v", test.samples, median, worst, test.median, test.worst)
		}
	}
}

func TestPercentile(t *testing.T) {
	var many samples
	for i := range 200 {
		many = append(many, time.Duration(200-i))
	}
	if ofMany, ofFew := many.percentile(99), (samples{3, 9, 1}).percentile(99); ofMany != 198 || ofFew != 9 {
		t.Errorf("got %d and %d, want 198 and 9", ofMany, ofFew)
	}
}
