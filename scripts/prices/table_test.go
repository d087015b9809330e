package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestARefreshOnlyAdds(t *testing.T) {
	const source = `{"messages": {
		"chat:claude-same": {"id": "claude-same", "cost": {"input": 1, "output": 5}},
		"chat:claude-cut": {"id": "claude-cut", "cost": {"input": 2, "output": 10}, "contextWindow": 1},
		"chat:claude-new": {"id": "claude-new", "contextWindow": 9,
			"cost": {"input": 1, "output": 2, "cacheRead": 0.1, "tiers": [{"inputTokensAbove": 5, "input": 3, "output": 4}]}},
		"chat:claude-new-20260101": {"id": "claude-new-20260101", "cost": {"input": 1, "output": 2}},
		"chat:claude-latest": {"id": "claude-latest", "cost": {"input": 1, "output": 2}},
		"chat:claude-free": {"id": "claude-free", "cost": {}},
		"classifier:claude-same": {"id": "claude-same", "cost": {"input": 7, "output": 7}}}}`
	table, err := parseTable("# note\nclaude-cut - - 3 15 - - - 200\nclaude-cut 2030-01-01 - 9 9 - - - 200\nclaude-same - - 1 5 - - 2 -\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, date := range []string{"2026-12-01", "2026-12-02"} { // the second finds nothing to do
		offers, err := offersOf("anthropic", strings.NewReader(source))
		if err != nil {
			t.Fatal(err)
		}
		for _, offer := range offers {
			table.take(offer, date)
		}
	}
	want := `# note
		claude-cut  -          - 3 15 -   - - 200
		claude-cut  2026-12-01 - 2 10 -   - 4 200
		claude-cut  2030-01-01 - 9 9  -   - - 200
		claude-same -          - 1 5  -   - 2 -
		claude-new  -          - 1 2  0.1 - 2 9
		claude-new  -          5 3 4  -   - 6 9`
	if diff := cmp.Diff(strings.Fields(want), strings.Fields(table.String())); diff != "" {
		t.Error(diff)
	}
}
