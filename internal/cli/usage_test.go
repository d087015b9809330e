package cli_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/wire"
)

const configPath = ".config/flocktop/config.toml"

func (c *computer) usage(flags ...string) (r wire.UsageReport) {
	c.Helper()
	c.must(json.Unmarshal([]byte(c.output(append([]string{"usage", "--json"}, flags...)...)), &r))
	return r
}

func TestUsageSelectsAndGroups(t *testing.T) {
	c := busyComputer(t) // 110 tokens on 4 March, and 330 on the 7th
	for flags, want := range map[string]string{
		"":                                   "2026-03-04=110 2026-03-07=330",
		"--by Month":                         "2026-03=440",
		"--by project":                       "api=220 old=110 web=110",
		"--by model --since today":           "claude-opus-5-6=330",
		"--by agent --since 30m":             "claude=220",
		"--since 20260304 --until wednesday": "2026-03-04=110",
		"--agent codex":                      "",
	} {
		var rows []string
		for _, row := range c.usage(strings.Fields(flags)...).Rows {
			rows = append(rows, fmt.Sprint(*row.Key, "=", row.Total))
		}
		if got := strings.Join(rows, " "); got != want {
			t.Errorf("usage %s gives %q, want %q", flags, got, want)
		}
	}
	c.contains(c.output("usage", "--by", "session", "--until", "yesterday"), "claude Fix login", "old", "━", "through 2026-03-06", "API equivalent")
	for flags, want := range map[string]string{
		"--since 01/02/2026": "ambiguous", "--by week": "day, month", "--csv --json": "different",
		"--since today --until yesterday": "is before", "--agent nobody": "claude, codex",
	} {
		_, stderr := c.run(2, append([]string{"usage"}, strings.Fields(flags)...)...)
		c.contains(stderr, want)
	}
}

func TestUsageWithoutAPriceIsNeverFree(t *testing.T) {
	c := newComputer(t)
	c.write(".claude/projects/p/"+idA+".jsonl", `{"type":"ai-title","aiTitle":"=1+1;@SUM(A1), \"x\""}`+"\n"+
		`{"message":{"id":"m","model":"mine","usage":{"input_tokens":500}},"type":"assistant","cwd":"/work/-api"}`+"\n")
	table := c.output("usage")
	if c.contains(table, "UNPRICED", "no price", "leaves out mine"); strings.Contains(table, "$") {
		t.Errorf("there are dollars in:\n%s", table)
	}
	c.contains(c.output("usage", "--json"), `"total":500,"cost_usd":null,"unpriced_tokens":500`)
	c.contains(c.output("usage", "--csv", "--by", "session"),
		"session,title,project,input,cache_write,cache_read,output,total,cost_usd,unpriced_tokens\n"+
			"claude:"+idA+`,"'=1+1;'@SUM(A1), ""x""",'-api,500,0,0,0,500,,500`+"\n")
}

func TestPricesApplyToTheLedgerAndToCachedRows(t *testing.T) {
	c := newComputer(t)
	p := c.claude(100, "api", idA, "")
	for range 9 { // so that the cache holds a sum
		c.turn(p, idA, "")
	}
	const price = "[[prices]]\nmodel = 'claude-opus-5-6'\ninput = %v\noutput = 0\n"
	for _, step := range []struct {
		config string
		want   float64
	}{
		{"", 0.006},
		{fmt.Sprintf(price, 10), 0.01},
		{fmt.Sprintf(price, 0.5), 0.0005},
		{fmt.Sprintf(price, 1) + "since = 2026-03-05\n", 0.006},
		{fmt.Sprintf(price, 1) + "above = 99\n" + fmt.Sprintf(price, 2), 0.001},
		{"", 0.006},
	} {
		c.write(configPath, step.config)
		c.write(configPath, c.output("config")) // what it prints means the same
		if live, kept := *c.list().Sessions[0].Usage.CostUSD, *c.usage().Total.CostUSD; live != step.want || kept != step.want {
			t.Errorf("the row costs %v and the ledger %v, want %v, with\n%s", live, kept, step.want, step.config)
		}
	}
	for config, want := range map[string]string{
		"[[prices]]\nmodel = 'x'\ninput = 1": `entry 1 ("x") needs both input and output`,
		fmt.Sprintf(price, -1):               "from 0 to",
		fmt.Sprintf(price, "nan"):            "from 0 to",
	} {
		c.write(configPath, config)
		_, stderr := c.run(1, "usage")
		c.contains(stderr, want)
	}
}

func TestUsageWithoutAStateFolder(t *testing.T) {
	c := busyComputer(t)
	c.write(".local/state", "not a folder")
	stdout, stderr := c.run(0, "usage", "--csv", "--by", "agent")
	c.contains(stdout, "claude,400,0,0,40,440,")
	c.contains(stderr, "cannot write the usage ledger", "only the transcripts that remain")
}

func TestUsageFindsTheHomeOfARunningAgent(t *testing.T) {
	c := newComputer(t)
	p := c.claude(100, "api", idA, "")
	c.must(os.Rename(c.path(".claude"), c.path("work")))
	p.Env = map[string]string{"CLAUDE_CONFIG_DIR": c.path("work")}
	var spending board.Spending
	c.must(json.Unmarshal([]byte(c.output("spending")), &spending))
	if spending.Today.Total() != 110 || spending.LastHour.Total() != 110 || spending.Unread != 0 {
		t.Errorf("spending is %+v", spending)
	}
}
