package tail_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/tail"
)

func TestBackwardGivesTheLinesThatLinesDoes(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	lengths := []int{0, 1, 100, 5000, 128<<10 - 9, 128<<10 - 8, 300 << 10, tail.MaxLine - 9, tail.MaxLine - 8, tail.MaxLine}
	for round := range 12 {
		var data []byte
		for range dice.IntN(6) {
			data = append(data, `{"a":"`+strings.Repeat("x", lengths[dice.IntN(len(lengths))])+`"}`...)
			data = append(data, []string{"\n", "\r\n", "\n\n"}[dice.IntN(3)]...)
		}
		data = append(data, `{"torn`[:dice.IntN(7)]...)
		var want, got []string
		whole, _ := tail.Lines(bytes.NewReader(data), func(line []byte) { want = append(want, string(line)) })
		end, err := tail.End(bytes.NewReader(data), int64(len(data)))
		if err != nil || end != whole {
			t.Fatalf("round %d: End = %d, %v; want %d", round, end, err, whole)
		}
		err = tail.Backward(bytes.NewReader(data), 0, end, func(at int64, line []byte) bool {
			got = append(got, string(line))
			return data[at] == '{'
		})
		if slices.Reverse(got); err != nil || !slices.Equal(got, want) {
			t.Fatalf("round %d: %d lines, %v; want %d", round, len(got), err, len(want))
		}
	}
}
