package cli_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/plan"
	"github.com/flocktop/flocktop/internal/wire"
)

func (c *computer) record(project, id string, lines ...string) {
	c.Helper()
	c.pass(time.Minute)
	name := ".claude/projects/-work-" + project + "/" + id + ".jsonl"
	earlier, _ := os.ReadFile(c.path(name))
	c.write(name, string(earlier)+strings.ReplaceAll(strings.Join(lines, "\n")+"\n", "NOW", fmt.Sprintf(`"timestamp":%q`, c.now.Format(time.RFC3339))))
}

func TestDigestNeedsNoWatcher(t *testing.T) {
	c := busyComputer(t)
	c.record("web", "eeee", `{"type":"user","message":{"content":"Deploy"},NOW}`,
		`{"type":"assistant","isApiErrorMessage":true,"message":{"content":[{"type":"text","text":"API Error: 529"}]},NOW}`)
	c.record("web", "ffff", `{"type":"user","message":{"content":"Wait"},NOW}`, `{"type":"user","message":{"content":"[Request interrupted by user]"},NOW}`)
	digest := func(since string) (got string) {
		var d wire.Digest
		c.must(json.Unmarshal([]byte(c.output("digest", "--json", "--since", since)), &d))
		for _, list := range [][]wire.Event{d.Waiting, d.Failed, d.Finished, d.Stopped} {
			for _, e := range list {
				got += e.ID[len(e.ID)-1:]
			}
			got += "|"
		}
		return got
	}
	for since, want := range map[string]string{"30s": "a|||f|", "30m": "a|e|b|f|", "2h": "a|e|bc|f|", "1w": "a|e|bcd|f|"} {
		if got := digest(since); got != want {
			t.Errorf("since %s: %q, want %q", since, got, want)
		}
	}
	c.contains(c.output("digest"), "1 waiting", "permission · Bash: make 設定", "API Error: 529", "2 finished", "Fixed.")
}

func TestSearch(t *testing.T) {
	c := busyComputer(t)
	c.record("old", idD, `{"type":"user","message":{"content":"Die GR\u00d6SSE\nstimmt"},NOW}`, `{"type":"custom-title","customTitle":"Zebra"}`)
	c.record("web", idC, `{"type":"user","isMeta":true,"message":{"content":"injected"},NOW}`,
		`{"type":"user","message":{"content":[{"type":"text","text":"<system-reminder>injected</system-reminder>"}]},NOW}`,
		`{"type":"user","message":{"content":[{"tool_use_id":"t","type":"tool_result","content":"injected"}]},NOW}`)
	for _, tc := range []struct{ want, args string }{
		{"b reply Fixed.|c reply Fixed.|d reply Fixed.|", "FIXED"},
		{"b reply Fixed.|c reply Fixed.|more", "fixed --limit 2"},
		{"b reply Fixed.|c reply Fixed.|", "fixed --since 1d --limit 2"},
		{"d prompt Die GRÖSSE stimmt|", "grösse stimmt"},
		{"d title Zebra|", "zebra"},
		{"", "injected"}, {"", "make"}, {"", "fixed --agent codex"},
	} {
		code := 0
		if tc.want == "" {
			code = 1
		}
		var found wire.Found
		stdout, _ := c.run(code, append([]string{"search", "--json"}, strings.Fields(tc.args)...)...)
		c.must(json.Unmarshal([]byte(stdout), &found))
		got := ""
		for _, h := range found.Sessions {
			got += fmt.Sprint(h.ID[len(h.ID)-1:], " ", h.In, " ", h.Snippet, "|")
		}
		if found.More {
			got += "more"
		}
		if got != tc.want {
			t.Errorf("search %s: %q, want %q", tc.args, got, tc.want)
		}
	}
}

func TestMistakesInHistoryCommands(t *testing.T) {
	c := busyComputer(t)
	for _, tc := range []struct {
		code       int
		args, want string
	}{
		{2, "search", "needs a text"}, {2, "search x --limit -1", "--limit -1"}, {2, "search x --agent cluade", `"cluade"`},
		{2, "stats --since soon", `--since "soon"`}, {2, "stats --since 1d --until 2d", "is before --since"}, {2, "digest --since 2030", "not in the past"},
		{0, "stats", "waits are recorded while"}, {1, "resume nothing", "no such session"}, {1, "resume dddd", "/work/old, is gone"},
		{1, "resume aaaa", "still running"},
	} {
		_, stderr := c.run(tc.code, strings.Fields(tc.args)...)
		c.contains(stderr, tc.want)
	}
	c.contains(c.output("resume", "dddd", "--print"), "cd /work/old && claude --resume "+idD+"\n")
}

func TestAStatusLinesLimitsAreListedUntilTheyReset(t *testing.T) {
	c := newComputer(t)
	c.must(plan.LimitsOf(c.path(".local/state/flocktop"), "claude", "/home").Write(plan.Limits{Agent: "claude", Windows: map[string]plan.Window{
		"five_hour": {UsedPercent: 61, ResetsAt: c.now.Add(time.Hour)}, "seven_day_opus": {UsedPercent: 9, ResetsAt: c.now.Add(day)},
	}}))
	c.contains(c.output("usage"), "Plan limits", "61%", "resets 13:00, in 59m")
	for _, want := range []string{"5h 61,7d opus 9,", "7d opus 9,"} {
		got := ""
		for _, l := range c.list().Limits {
			got += fmt.Sprint(l.Window, " ", l.UsedPercent, ",")
		}
		if c.pass(time.Hour); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
