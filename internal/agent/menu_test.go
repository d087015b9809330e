package agent

import "testing"

func TestShows(t *testing.T) {
	for _, tc := range []struct {
		shown, held string
		part        Part
		want        bool
	}{
		{"rm -rf bu\n ild", "rm -rf build", Whole, true},
		{"rm -rf build2", "rm -rf build", Whole, false},
		{"rm -rf", "rm -rf build", Whole, false},
		{"rm -rf", "rm -rf build", Start, true},
		{"build", "rm -rf build", Start, false},
		{"build", "rm -rf build", End, true},
		{"", "rm -rf build", End, false},
		{"A=abc make B=def all", "A=*** make B=*** all", Whole, true},
		{"A=abc make B=def clean", "A=*** make B=*** all", Whole, false},
		{"A=abc B=def all", "A=*** make B=*** all", Whole, false},
		{"ef all", "A=*** all", End, true},
	} {
		if got := Shows(tc.shown, tc.held, tc.part); got != tc.want {
			t.Errorf("Shows(%q, %q, %d) = %t", tc.shown, tc.held, tc.part, got)
		}
	}
}
