package cli_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/wire"
)

func TestMistakesGetTheirExitCodeAndOnlyARemark(t *testing.T) {
	c := busyComputer(t)
	for _, mistake := range []struct {
		args string
		code int
		says string
	}{
		{"lsit", 2, "unknown command"},
		{"lsit -a", 2, "Did you mean 'flocktop list -a'?"},
		{"ps", 2, "Did you mean 'flocktop list'?"},
		{"allow api", 2, "Did you mean 'flocktop answer api allow'?"},
		{"left", 2, "Did you mean 'flocktop leftovers'?"},
		{"frobnicate", 2, "\"flocktop\"\nSee"},
		{"list --jsno", 2, "Did you mean '--json'?"},
		{"list api", 2, "Did you mean 'flocktop show api'?"},
		{"digest 2h", 2, "Did you mean 'flocktop digest --since 2h'?"},
		{"list --colour", 2, "unknown flag"},
		{"list extra", 2, "extra"},
		{"list --state asleep", 2, "not one of: waiting"},
		{"list --agent=,", 2, "needs a name"},
		{"list --format xml", 2, "ring"},
		{"list --json --format ring", 2, "different things"},
		{"list --since soon", 2, "neither a duration"},
		{"list --since 2999-01-01", 2, "not in the past"},
		{"show", 2, "one argument"},
		{"show nobody", 1, "no such session"},
		{"show api", 2, "matches 2 sessions"},
		{"name", 2, "one name"},
		{"name 200 two words", 2, "quotes"},
		{"name 200 " + strings.Repeat("x", 49), 2, "at most 48"},
		{"name nobody x", 1, "no such session"},
		{"hide api", 2, "matches 2 sessions"},
		{"hide 100", 3, "never hidden"},
		{"gc --older-than soon", 2, "--older-than"},
		{"completion csh", 2, "csh"},
	} {
		stdout, stderr := c.run(mistake.code, strings.Fields(mistake.args)...)
		if c.contains(stderr, mistake.says); stdout != "" {
			t.Errorf("%s printed %q", mistake.args, stdout)
		}
	}
}

func TestAnUnreadableProcessTableIsAFailure(t *testing.T) {
	c := busyComputer(t)
	c.system.Broken = errors.New("no /proc")
	for _, args := range []string{"list --json", "list --format oneline", "show 100", "gc"} {
		stdout, stderr := c.run(1, strings.Fields(args)...)
		if c.contains(stderr, "no /proc"); stdout != "" {
			t.Errorf("%s printed %q", args, stdout)
		}
	}
}

func TestListSelects(t *testing.T) {
	c := busyComputer(t)
	for flags, want := range map[string]string{
		"": "a b", "--all": "a b c", "--state waiting": "a", "--state Idle,waiting": "a b", "--state ended": "c", "--state done": "b", "--state error": "",
		"--agent claude": "a b", "--agent codex": "", "--since 30m": "a b", "--since 1.5d": "a b c", "--since 1w": "a b c d",
		"--since 2026-03-05": "a b c", "--since 2026-03-04 --state ended": "c d",
	} {
		c.lists(want, strings.Fields(flags)...)
	}
	if got := c.list("--state", "idle").Counts; got != (wire.Counts{Idle: 1}) {
		t.Errorf("counts = %+v", got)
	}
}

func TestListFormats(t *testing.T) {
	c := busyComputer(t)
	table := c.output()
	c.contains(table, "STATE", "◆ permission", "Bash: make 設定", "0000000a")
	if strings.Contains(table, "\x1b") || strings.Count(table, "\n") != 3 {
		t.Errorf("a pipe got:\n%q", table)
	}
	if got := c.output("list", "--format", "oneline"); got != "🔴1 🟡1\n" {
		t.Errorf("oneline = %q", got)
	}

	empty := newComputer(t)
	stdout, stderr := empty.run(0, "list")
	if empty.contains(stderr, "no agent sessions"); stdout != "" {
		t.Errorf("stdout = %q", stdout)
	}
	empty.contains(empty.output("--json"), `"sessions":[]`)
	empty.contains(empty.output("list", "--format", "ring"), `"sessions": []`)
}

func TestRingFormat(t *testing.T) {
	c := busyComputer(t)
	c.launch(500, "new")
	c.output("name", "200", "設定 <b>")
	want, err := os.ReadFile("testdata/ring.json")
	c.must(err)
	got := c.output("list", "--all", "--format", "ring")
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got); diff != "" {
		t.Error(diff)
	}
}

func TestShowFindsASessionByEachOfItsNames(t *testing.T) {
	c := busyComputer(t)
	for name, id := range map[string]string{
		"claude:" + idA: idA, idA: idA, "100": idA, "claude:pid-200": idB, "bbbb": idB, "0000000a": idA, "web": idC, "dddd": idD,
	} {
		var shown wire.Detail
		c.must(json.Unmarshal([]byte(c.output("show", "--json", name)), &shown))
		if shown.ID != "claude:"+id || len(shown.Evidence) == 0 {
			t.Errorf("%s shows %s, with %d pieces of evidence", name, shown.ID, len(shown.Evidence))
		}
	}
	c.contains(c.output("show", "100"), "Prompt\n  Bash: make 設定", "waiting (permission)", "Evidence")
}

func TestDoctorNamesEveryProblemAtOnce(t *testing.T) {
	c := busyComputer(t)
	c.contains(c.output("doctor"), "2 live sessions", "No problems")
	c.write(".config/flocktop/config.toml", "[board]\nsort = \"size\"\n")
	c.write(marksFile, "{")
	c.write(".local/share/opencode/opencode.db", strings.Repeat("damaged ", 100)) // though no OpenCode runs
	stdout, _ := c.run(1, "doctor")
	c.contains(stdout, "2 live sessions", "size", "marks.json is damaged", "opencode.db: ")
	stdout, _ = c.run(1, "doctor", "--json")
	c.contains(stdout, `"ok":false`)
}

func TestCompletion(t *testing.T) {
	c := busyComputer(t)
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		c.contains(c.output("completion", shell), "flocktop", "__complete")
	}
	c.output("name", "200", "login")
	c.contains(c.output("__complete", "hide", ""), "claude:"+idA+"\twaiting, api", "login\t")
	c.contains(c.output("__complete", "list", "--format", ""), "ring\n")
}

func TestANameThatFitsSeveralListsThemAndAnswerPrintsTheOnlyWait(t *testing.T) {
	c := busyComputer(t)
	_, stderr := c.run(2, "send", "api", "hello")
	c.contains(stderr, "\n  0000000a  ◆ permission  claude  api  pts/100  Fix login\n", "\n  0000000b  ")

	c.run(2, "answer", "api")
	c.interactive = true
	stdout, stderr := c.run(0, "answer", "api")
	c.contains(stdout, "◆ permission  claude in api (Fix login)\n\nBash: make 設定\n")
	c.contains(stderr, "flocktop jump 0000000a\n")

	c.run(2, "answer", "api", "allow")
	c.run(2, "answer", "api", "--json")

	c.turn(c.system.Processes[200], idB, "make")
	c.run(2, "answer", "api")
}

func TestTheStartOfAShortIDNamesItsSession(t *testing.T) {
	const id = "b42cb8c8-18a1-4990-8445-64bbfb5c5823"
	c := newComputer(t)
	p := c.claude(100, "api", id, "")
	c.contains(c.output("list"), "\nfb5c5823 ")
	c.contains(c.output("show", "fb5c"), id)
	c.run(1, "show", "fb5")
	c.exit(p)
	c.pass(3 * day)
	c.contains(c.output("show", "fb5c"), id)
	c.contains(c.output("send", "--help"), "SESSION is the ID that list prints")
}
