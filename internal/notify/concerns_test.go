package notify

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/board"
)

func TestConcernsAndLimitsAreToldOnce(t *testing.T) {
	unwell := func(kind board.Ailment, level board.Level) board.Board {
		s := is("api", board.Working, board.Tool, 0)
		s.Health = []board.Concern{{Kind: kind, Level: level, Since: at(-120), Count: 80}}
		return board.Board{Sessions: []board.Session{s}}
	}
	used := func(percent, resets float64) board.Board {
		return board.Board{Limits: []board.Limit{{Agent: "codex", Length: 5 * time.Hour, UsedPercent: percent, ResetsAt: at(resets)}}}
	}
	type scenes = map[float64]board.Board
	silent, worse, full := unwell(board.Silent, board.Warning), unwell(board.Silent, board.Critical), unwell(board.ContextFull, board.Warning)
	on := rules{ailments: []board.Ailment{board.Silent}, limitPercent: 80}
	for name, c := range map[string]struct {
		rules      rules
		scenes     scenes
		quietUntil float64
		want       []string
	}{
		"off by default":  {rules{}, scenes{0: silent, 60: used(99, 1000)}, 0, nil},
		"not asked for":   {on, scenes{0: full}, 0, nil},
		"brief":           {on, scenes{0: silent, 5: {}}, 0, nil},
		"it gets worse":   {on, scenes{0: silent, 480: worse, 500: silent}, 0, []string{"10 api has been silent for 2m", "480 api has been silent for 10m"}},
		"it comes back":   {on, scenes{0: silent, 20: {}, 200: silent, 300: {}, 1000: silent}, 0, []string{"10 api has been silent for 2m", "1010 api has been silent for 18m"}},
		"after the quiet": {on, scenes{0: silent}, 60, []string{"60 api has been silent for 3m"}},
		"a window": {
			on, scenes{0: used(79, 1000), 1: used(80, 1000), 2: used(95, 1003), 1001: used(95, 1003), 1004: {}, 1100: used(85, 19000)}, 0,
			[]string{"1 codex has used 80% of its 5h limit", "1100 codex has used 85% of its 5h limit"},
		},
	} {
		var told []string
		saved, seconds := []byte("{}"), slices.Sorted(maps.Keys(c.scenes))
		for i, second := range seconds {
			for now := at(second); !now.IsZero() && (i+1 == len(seconds) || now.Before(at(seconds[i+1]))); {
				var m memory // each step is another sender's
				if err := json.Unmarshal(saved, &m); err != nil {
					t.Fatal(err)
				}
				alerts, next := c.rules.apply(&m, moment{now, new(c.scenes[second]), now.Before(at(c.quietUntil)), func(*board.Session) bool { return false }})
				for _, a := range alerts {
					told = append(told, fmt.Sprint(now.Sub(at(0)).Seconds(), " ", a.Title))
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
