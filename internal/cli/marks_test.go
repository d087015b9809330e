package cli_test

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestANameFollowsItsProcessAndThenItsSession(t *testing.T) {
	c := newComputer(t)
	p := c.launch(101, "api")
	c.contains(c.output("name", "101", " login\tbug "), `claude in api is now called "login bug"`)
	c.lists("1=login bug")

	c.turn(p, idA, "")
	c.turn(p, idB, "") // after /clear, with no flocktop in between
	c.lists("a b=login bug", "--all")

	c.exit(p)
	c.lists("a b=login bug", "--all")

	p = c.claude(102, "api", idB, "") // resumed
	c.lists("b=login bug")
	c.turn(p, idC, "")
	c.contains(c.output("show", "login bug"), idC)

	c.contains(c.output("name", "login bug"), `claude in api (Fix login) is no longer called "login bug"`)
	c.output("name", "api", "login bug")
	c.contains(c.output("name", "--json", "login bug", " "), `"name":null`)
	c.lists("a b c", "--all")
}

func TestANameDoesNotPassToAStranger(t *testing.T) {
	c := newComputer(t)
	first := c.launch(101, "api")
	c.output("name", "101", "mine")
	c.exit(first)
	c.pass(time.Second)
	second := c.launch(101, "api")
	c.lists("1")

	c.pass(time.Hour) // after a reboot, even the start since boot may be the same
	second.Start, second.StartedAt = first.Start, c.now
	c.lists("1")
}

func TestAConversationKeepsItsOwnName(t *testing.T) {
	c := newComputer(t)
	c.exit(c.claude(101, "api", idA, ""))
	c.output("name", idA, "old")
	p := c.claude(102, "api", idB, "")
	c.output("name", idB, "new")
	c.turn(p, idA, "") // /resume
	c.lists("a=old b=new", "--all")
	c.turn(p, idC, "")
	c.lists("a b=new c=old", "--all")
}

func TestAHiddenSessionComesBackWhenItDoesSomething(t *testing.T) {
	c := newComputer(t)
	p := c.claude(101, "api", idA, "")
	c.output("hide", "api")
	c.pass(time.Hour)
	c.lists("")
	c.lists("a(hidden)", "--all")
	_, remark := c.run(0, "list")
	c.contains(remark, "every session is hidden")
	c.contains(c.output("show", "api"), ", hidden")
	if got := c.output("list", "--format", "oneline"); got != "\n" {
		t.Errorf("oneline = %q", got)
	}
	c.output("hide", "api", "--undo")
	c.lists("a")

	c.output("hide", "api")
	c.turn(p, idA, "")
	c.lists("a")

	c.pass(day)
	c.output("hide", "api")
	c.pass(-time.Hour) // even if the clock is set back
	c.turn(p, idA, "make")
	c.lists("a")
}

func TestMarksKeepWhatTheyDoNotKnowAndLeaveDamageAlone(t *testing.T) {
	c := busyComputer(t)
	c.write(marksFile, `{"format":1,"pinned":["x"],"names":[{"name":"a\u001b[2J","session":"claude:`+idA+`","colour":"red"}]}`)
	c.output("name", "200", "b")
	c.contains(c.read(marksFile), `"format": 1`, `"pinned"`, `"colour"`)
	c.lists("a=a␛[2J b=b")

	for _, content := range []string{"{", `{"format":2}`} {
		c.write(marksFile, content)
		for _, args := range []string{"name 200 x", "hide 200", "gc"} {
			_, stderr := c.run(1, strings.Fields(args)...)
			c.contains(stderr, "marks.json")
		}
		if c.lists("a b"); c.read(marksFile) != content {
			t.Errorf("%s was changed", content)
		}
	}
}

func TestGCRemovesOnlyWhatIsOldAndOurs(t *testing.T) {
	const unfinished, inProgress = ".cache/flocktop/.claude.123", ".local/state/flocktop/.marks.json.456"
	c := newComputer(t)
	gone, lately := c.claude(101, "api", idA, ""), c.claude(102, "web", idB, "")
	c.claude(103, "cli", idC, "")
	for _, project := range []string{"api", "web", "cli"} {
		c.output("name", project, "my-"+project)
		c.output("hide", project)
	}
	c.exit(gone)
	c.write(unfinished, "")
	kept := []string{".cache/flocktop/notes.1", ".claude/.settings.json.123"}
	for _, name := range kept {
		c.write(name, "")
	}
	c.pass(8 * day)
	c.turn(lately, idB, "")
	c.exit(lately)
	c.write(inProgress, "")

	c.lists("b=my-web c=my-cli(hidden)", "--all")
	before := c.read(marksFile)
	c.contains(c.output("gc", "--dry-run"), `would remove the name "my-api"`, "would remove the hidden mark of claude:"+idA, "never finished")
	if c.read(marksFile) != before || strings.Contains(c.output("gc", "--dry-run", "--older-than", "2w"), "my-api") {
		t.Error("it removed, or would remove, too much")
	}
	if report := c.output("gc", "--json"); strings.Count(report, `"removed":true`) != 3 {
		t.Errorf("report = %s", report)
	}
	c.lists("a b=my-web c=my-cli(hidden)", "--all", "--since", "2w")
	for _, name := range append(kept, inProgress) {
		c.read(name)
	}
	_, remark := c.run(0, "gc")
	c.contains(remark, "nothing to remove")
}

func TestGCFailsIfARemovalDoes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it makes a symbolic link")
	}
	c := newComputer(t)
	c.write(marksFile, `{"format":1,"seen":{"claude:x":"2020-01-01T00:00:00Z"}}`)
	c.must(os.Symlink("nowhere/lock", c.path(marksFile+".lock")))
	stdout, stderr := c.run(1, "gc")
	c.contains(stdout, "could not remove the seen mark of claude:x")
	c.contains(stderr, "marks.json.lock")
}
