package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// outcome is how a line of the manual ends, if not simply well.
type outcome struct {
	line string // a pattern
	code int
	says string
}

// outcomes has the lines that need more than this story has. Each must get past its flags, and fail only for want of that.
var outcomes = []outcome{
	{`resume 3f9a12c4|show a19752c6c4d51d3a4|answer web |jump web`, 1, "no such session"},
	{`kill (--child )?\d`, 3, "nothing was sent"},
	{`keep \d`, 1, "is not a leftover"},
	{`^flocktop jump +#`, 1, "no terminal shows this session"},
	{`^flocktop interrupt`, 3, "no turn to interrupt"},
	{`^git diff`, 2, "needs a prompt"}, // nothing has changed
	{`flocktop run `, 1, "is not on PATH"},
}

var (
	shellBlock = regexp.MustCompile("(?s)```(sh|console)\n(.*?)```")
	runsOurs   = regexp.MustCompile(`^[^#]*(^|[|&(] ?)flocktop( |$)`)
	runsOn     = regexp.MustCompile(`^flocktop (serve|watch)`)
)

// linesOf returns the lines of a page's shell blocks that run flocktop.
func linesOf(page string) (lines []string) {
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.SplitSeq(strings.ReplaceAll(block[2], "\\\n", ""), "\n") {
			if line, prompted := strings.CutPrefix(line, "$ "); (prompted || block[1] == "sh") && runsOurs.MatchString(line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// collectLines writes them all to a file, as the sandbox has only this folder of the project.
func collectLines(t *testing.T, to string) {
	t.Helper()
	pages, _ := filepath.Glob("../docs/*.md")
	// The page that stops the session comes last.
	pages = append(slices.DeleteFunc(pages, func(path string) bool { return filepath.Base(path) == "answering.md" }), "../README.md", "../docs/answering.md")
	var lines []string
	for _, path := range pages {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, linesOf(string(page))...)
	}
	if len(lines) < 40 {
		t.Fatalf("the manual has only these commands: %q", lines)
	}
	if err := os.WriteFile(to, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTheManualsCommandsRun(t *testing.T) {
	rig.StoryWith(t, func(dir string) { collectLines(t, dir+"/lines") }, func(w *rig.World, dir string) {
		w.Need("jq", "jq")
		w.Need("less", "less")
		claude := w.StartClaude(rig.Launch{})
		claude.Chat("Fix the rate limiter", "It works.")
		w.WriteFile(sandbox.Home+"/src/api/.keep", "")
		w.WriteFile(sandbox.Home+"/.claude/projects/-work/aaaaaaaa-0000-4000-8000-00000000000a.jsonl", response("1", `{"type":"text","text":"Sound."}`))
		w.WriteFile(sandbox.Home+"/.config/flocktop/config.toml", "[notify]\ncommand = ['true']\n")
		// With no agent on this PATH, no more are started.
		w.Run("mkdir", "/tmp/bin")
		w.Prints("for p in flocktop tmux git jq less true sh; do ln -s $(type -P $p) /tmp/bin; done", 0)
		const setting = "PATH=/tmp/bin; cd ~/api; id=aaaaaaaa; "

		waits := false
		for line := range strings.SplitSeq(w.Run("cat", dir+"/lines"), "\n") {
			if !waits && (strings.HasPrefix(line, "flocktop jump") || strings.HasPrefix(line, "flocktop answer api")) {
				claude.Prompt("Make the file", model.Bash("touch x"))
				claude.Expect(rig.Is("waiting/permission"), rig.Answerable)
				waits = true
			}
			var want outcome
			if at := slices.IndexFunc(outcomes, func(o outcome) bool { return regexp.MustCompile(o.line).MatchString(line) }); at >= 0 {
				want = outcomes[at]
			}
			if runsOn.MatchString(line) {
				line = "coproc { exec " + line + "\n}; read -r first <&$COPROC && kill $COPROC_PID"
			}
			if strings.HasPrefix(line, "flocktop answer api") {
				line = strings.Replace(line, "9f2c41", w.Show("api").Prompt.ID, 1)
			}
			w.Prints(setting+line, want.code, want.says)
			if strings.HasPrefix(line, "flocktop answer api allow") {
				claude.Expect(rig.Is("idle/done"))
				waits = false
			}
		}
	})
}
