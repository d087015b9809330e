package notify

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/board"
)

func TestANewLeftoverIsToldOnce(t *testing.T) {
	tree := func(pids ...int) (l board.Leftover) {
		for _, pid := range pids {
			l.Processes = append(l.Processes, board.Process{PID: pid})
		}
		return l
	}
	type scenes = map[float64][]board.Leftover
	one, kept, reused := tree(1), tree(1), tree(1)
	kept.Kept, reused.Processes[0].Start = true, 99
	for name, c := range map[string]struct {
		scenes     scenes
		quietUntil float64
		off        bool
		want       []string
	}{
		"new":                {scenes: scenes{0: {}, 1: {one}, 60: {one}}, want: []string{"4 [1]"}},
		"there at the start": {scenes: scenes{0: nil, 1: {one}, 10: {one, tree(2)}}, want: []string{"13 [2]"}},
		"brief":              {scenes: scenes{0: {}, 1: {one}, 3: {}}},
		"together":           {scenes: scenes{0: {}, 1: {one}, 3: {one, tree(2)}}, want: []string{"6 [1 2]"}},
		"a trickle":          {scenes: scenes{0: {}, 1: {one}, 3: {one, tree(2)}, 5: {one, tree(2), tree(3)}}, want: []string{"7 [1 2]", "8 [3]"}},
		"kept, then not":     {scenes: scenes{0: {}, 1: {kept}, 10: {one}}},
		"its root exits":     {scenes: scenes{0: {}, 1: {tree(1, 2, 3)}, 10: {tree(2), tree(3)}}, want: []string{"4 [1]"}},
		"missed once":        {scenes: scenes{0: {}, 1: {one}, 10: {}, 12: {one}}, want: []string{"4 [1]"}},
		"its pid is reused":  {scenes: scenes{0: {one}, 10: {reused}}, want: []string{"13 [1]"}},
		"quiet":              {scenes: scenes{0: {}, 1: {one}}, quietUntil: 10, want: []string{"10 [1]"}},
		"turned off":         {scenes: scenes{0: {}, 1: {one}}, off: true},
	} {
		var told []string
		saved, seconds := []byte("{}"), slices.Sorted(maps.Keys(c.scenes))
		for i, second := range seconds {
			for now := at(second); !now.IsZero() && (i+1 == len(seconds) || now.Before(at(seconds[i+1]))); {
				var m memory // each step is another sender's
				if err := json.Unmarshal(saved, &m); err != nil {
					t.Fatal(err)
				}
				alerts, next := rules{leftovers: !c.off}.apply(&m, moment{now: now, board: &board.Board{Leftovers: c.scenes[second]}, quiet: now.Before(at(c.quietUntil))})
				for _, a := range alerts {
					var pids []int
					for _, l := range payloadOf(a).Leftovers {
						pids = append(pids, l.PID)
					}
					told = append(told, fmt.Sprint(now.Sub(at(0)).Seconds(), " ", pids))
				}
				saved, _ = json.Marshal(m)
				now = next
			}
		}
		if diff := cmp.Diff(c.want, told); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
