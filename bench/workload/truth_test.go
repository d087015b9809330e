//go:build linux

package workload

import (
	"strings"
	"testing"

	"github.com/flocktop/flocktop/bench/transcript"
)

func TestCheck(t *testing.T) {
	const row = `{"id":"claude:a","state":"waiting","pid":7,"terminal":{"pane":"%2"},` +
		`"usage":{"input":1,"cache_write":2,"cache_read":3,"output":4,"total":10}}`
	w := Workload{live: []*session{{
		Transcript: &transcript.Transcript{ID: "a", Tokens: transcript.Tokens{Input: 1, CacheWrite: 2, CacheRead: 3, Output: 4}},
		role:       role{agent: transcript.Claude, activity: needsApproval}, pid: 7, pane: pane{id: "%2"},
	}}}
	check := func(rows string) error { return w.Truth().Check([]byte(`{"sessions":[` + rows + `]}`)) }
	if err := check(row); err != nil {
		t.Errorf("the right answer fails: %v", err)
	}
	for fault, rows := range map[string]string{
		"state":       strings.Replace(row, "waiting", "working", 1),
		"pid":         strings.Replace(row, "7", "null", 1),
		"pane":        strings.Replace(row, "%2", "%3", 1),
		"one token":   strings.Replace(row, `"cache_read":3`, `"cache_read":4`, 1),
		"missing row": "",
		"doubled row": row + "," + row,
		"cut off":     row[:40],
	} {
		if check(rows) == nil {
			t.Errorf("a wrong answer passes: %s", fault)
		}
	}
}
