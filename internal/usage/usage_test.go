package usage

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/board"
)

func TestEveryRowParsesAndCanBeReached(t *testing.T) {
	rows := map[string][]rate{}
	for line := range strings.Lines(priceTable) {
		if line[0] == '#' {
			continue
		}
		r, err := parseRate(line)
		if err != nil {
			t.Fatal(err)
		}
		if r.read <= 0 || r.read > r.input || r.input > r.output || r.write5m < r.input || r.write1h < r.write5m {
			t.Errorf("columns out of order: %s", line)
		}
		model := strings.Fields(line)[0]
		inOrder := r.above < 0 && r.since.IsZero()
		if earlier := rows[model]; earlier != nil {
			last := earlier[len(earlier)-1]
			inOrder = r.since.Equal(last.since) && r.above > last.above || r.since.After(last.since) && r.above < 0
		}
		if !inOrder {
			t.Errorf("row out of order: %s", line)
		}
		rows[model] = append(rows[model], r)
	}
	for model, want := range rows {
		if got := ratesOf(model); len(got) != len(want) {
			t.Errorf("%s: found %d rows of %d", model, len(got), len(want))
		}
	}
	for _, bad := range []string{"m - - 1 2", "m - - one 2 - - - -", "m soon - 1 2 - - - -"} {
		if _, err := parseRate(bad); err == nil {
			t.Errorf("%q parses", bad)
		}
	}
}

func TestCost(t *testing.T) {
	const k, opus = 1000, "claude-opus-4-6"
	change := time.Date(2026, 3, 13, 0, 0, 0, 0, time.UTC)
	before := change.Add(-time.Second)
	for _, tc := range []struct {
		name  string
		reply Reply
		want  float64
	}{
		{"the four counts", Reply{Model: "claude-opus-5-6", Input: 300, CacheWrite: 6 * k, CacheRead: 90 * k, Output: 150}, 0.0522},
		{"both cache lifetimes", Reply{Model: opus, CacheWrite: 3 * k, CacheWrite1h: k}, 0.0225},
		{"more for an hour than in all", Reply{Model: opus, CacheWrite: k, CacheWrite1h: 5 * k}, 0.01},
		{"no price for caching", Reply{Model: "gpt-5.5-pro", CacheRead: k, CacheWrite: 2 * k, CacheWrite1h: k}, 0.09},
		{"at the tier's edge", Reply{Model: opus, At: before, Input: 200 * k, Output: k}, 1.025},
		{"cached tokens tip the tier", Reply{Model: opus, At: before, Input: 200 * k, CacheRead: 1}, 2.000001},
		{"the tier's last second", Reply{Model: opus, At: before, Input: 300 * k}, 3},
		{"the new price's first", Reply{Model: opus, At: change, Input: 300 * k}, 1.5},
		{"no time is the latest price", Reply{Model: opus, Input: 300 * k}, 1.5},
		{"dated name", Reply{Model: "claude-haiku-4-5-20251001[1m]", Input: k}, 0.001},
		{"dashed date", Reply{Model: "gpt-5-2025-08-07", Input: k}, 0.00125},
		{"fast", Reply{Model: "claude-opus-5[1m]", Fast: true, Output: k}, 0.05},
		{"US only", Reply{Model: opus, USOnly: true, Input: k}, 0.0055},
	} {
		var tally Tally
		tally.Add(&tc.reply)
		if diff := cmp.Diff(&tc.want, tally.Usage().CostUSD); diff != "" {
			t.Errorf("%s:\n%s", tc.name, diff)
		}
	}
}

func TestUnknownModelIsUnpricedNotFree(t *testing.T) {
	for _, reply := range []Reply{
		{Model: ""}, {Model: "#"}, {Model: "claude-opus"}, {Model: "claude-opus-5-99"}, {Model: "gpt-5:local"},
		{Model: "claude-haiku-4-5", Fast: true},
	} {
		reply.Input, reply.CacheWrite, reply.CacheRead, reply.Output = 1, 2, 3, 4
		var tally Tally
		tally.Add(&reply)
		want := &board.Usage{Input: 1, CacheWrite: 2, CacheRead: 3, Output: 4, UnpricedTokens: 10}
		if diff := cmp.Diff(want, tally.Usage()); diff != "" {
			t.Errorf("%q alone:\n%s", reply.Model, diff)
		}
		tally.Add(&Reply{Model: "claude-haiku-4-5", Input: 1000})
		want.Input, want.CostUSD = 1001, new(0.001)
		if diff := cmp.Diff(want, tally.Usage()); diff != "" {
			t.Errorf("%q beside a priced reply:\n%s", reply.Model, diff)
		}
	}
}

func TestWindow(t *testing.T) {
	for model, want := range map[string]int64{"claude-haiku-4-5-20251001": 200000, "gpt-5": 400000, "other": 0} {
		if got := Window(model); got != want {
			t.Errorf("Window(%q) = %d, want %d", model, got, want)
		}
	}
}

func TestSeenCountsEachIDOnce(t *testing.T) {
	for name, between := range map[string]func(*Seen){
		"in one run":    func(*Seen) {},
		"with rests":    (*Seen).Rest,
		"with restarts": func(s *Seen) { *s = Seen{Hashes: s.Hashes} },
	} {
		var seen Seen
		for i := range 3 * indexAfter {
			id := []byte("msg_" + strconv.Itoa(i))
			if seen.Has(id) || !seen.Add(id) {
				t.Fatalf("%s: %s is not new", name, id)
			}
			between(&seen)
			if seen.Add(id) || !seen.Has([]byte("msg_0")) {
				t.Fatalf("%s: an id was forgotten at %s", name, id)
			}
		}
	}
}
