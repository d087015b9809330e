//go:build linux

package main

import (
	"strings"
	"testing"
)

func TestReportFailsOnAMissedTarget(t *testing.T) {
	atMost, under := target{limit: 1, format: "%.2f×"}, target{limit: 1, exclusive: true, format: "%.2f×"}
	for _, test := range []struct {
		target target
		value  float64
		holds  bool
	}{
		{atMost, 1, true},
		{atMost, 1.001, false},
		{under, 0.999, true},
		{under, 1, false},
	} {
		var table strings.Builder
		err := report(&table, []result{{value: test.value, target: test.target}, {value: 0.5, target: atMost}})
		if (err == nil) != test.holds || strings.Contains(table.String(), "| NO") == test.holds {
			t.Errorf("%v against %q gave error %v and\n%s", test.value, test.target, err, &table)
		}
	}
}
