package agent

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

var sample = Identity{
	Names: []string{"aider", "hermes_cli", "muse-bin-*"}, Common: []string{"amp", "agent", "goose", "cmd"},
	Telltales: []string{"session"}, Titles: []string{"kimi-code", "⌘ *"},
	Paths:   []string{"/@ampcode/", "/.local/bin/amp$", "/cursor-agent/versions/", "/nix/store/*-amp-cli-", "/Cellar/ampcode/"},
	Servers: []string{"serve", "--no-tui"}, Others: []string{"login", "--list"}, Valued: []string{"--model"},
}

// chain makes each process the child of the one before. One is written "name|executable|argument|argument...".
func chain(t *testing.T, lines ...string) []*proc.Process {
	t.Helper()
	var system proctest.System
	for i, line := range lines {
		parts := strings.Split(line, "|")
		system.Add(&proctest.Process{Stat: proc.Stat{ID: proc.ID{PID: i + 2}, PPID: i + 1, Name: parts[0]}, Exe: parts[1], Args: parts[2:]})
	}
	table := proc.NewTable(&system, nil)
	if err := table.Scan(time.Now(), true); err != nil {
		t.Fatal(err)
	}
	processes := make([]*proc.Process, len(lines))
	for i := range lines {
		processes[i] = table.Get(i + 2)
	}
	return processes
}

func TestOneSessionHoweverInstalledOrLaunched(t *testing.T) {
	const node, python, aider = "/usr/bin/node", "/usr/bin/python3.12", "aider|/usr/bin/python3.12|python3|/v/bin/aider"
	for how, lines := range map[string][]string{
		"npm, native":      {"amp|/usr/lib/node_modules/@ampcode/cli/bin/amp.exe|amp"},
		"npm, a launcher":  {"node|" + node + "|node|/n/@ampcode/cli/bin/amp.js|--model|m", "amp|/n/@ampcode/cli-linux/amp|/n/@ampcode/cli-linux/amp|--model|m"},
		"npx":              {"npm exec amp|" + node + "|npm exec amp", "sh|/bin/dash|sh|-c|amp", "amp|/h/.npm/_npx/1f/node_modules/@ampcode/cli/bin/amp.exe|amp"},
		"Node's flags":     {"MainThread|" + node + "|node|--no-warnings|-r|/a/trace.js|--env-file|.env|/n/@ampcode/cli/main.js"},
		"bunx":             {"bun|/b/bun|bun|x|@ampcode/cli", "bun|/b/bun|bun|--bun|run|/tmp/bunx-1/node_modules/@ampcode/cli/main.js"},
		"pipx":             {"aider|" + python + "|/h/.local/pipx/venvs/aider-chat/bin/python|-E|/h/.local/bin/aider"},
		"uvx":              {"uv|/h/.local/bin/uv|uv|tool|uvx|--from|aider-chat|aider", aider},
		"a module":         {"python3|" + python + "|python3|-O|-X|utf8|-m|hermes_cli.main"},
		"Nix, a script":    {".aider-wrapped|" + python + "|/nix/store/a-python3/bin/python3.12|/nix/store/b-aider-chat/bin/.aider-wrapped"},
		"Nix, twice":       {"..aider-wrapped|" + python + "|python3|/nix/store/b/bin/.aider-wrapped_"},
		"Nix, native":      {".amp-wrapped|/nix/store/c-amp-cli-0.1/bin/.amp-wrapped|amp"},
		"Homebrew":         {"amp|/opt/homebrew/Cellar/ampcode/1.0/bin/amp|amp"},
		"Homebrew, Python": {"Python|/o/Python|/o/Python.framework/Resources/Python.app/Contents/MacOS/Python|/opt/homebrew/bin/aider"},
		"env":              {"env|/usr/bin/env|env|A=1|aider", aider},
		"ori":              {"ori|/h/bin/ori|ori|--model|m|aider", aider},
		"a shell wrapper":  {"aider|/bin/bash|/bin/bash|-e|/h/bin/aider", aider},
		"Windows, native":  {`Amp.exe|C:\Users\u\.local\bin\amp.exe|amp`},
		"Windows, npm":     {`cmd.exe|C:\Windows\System32\cmd.exe|cmd.exe|/c|amp.cmd`, `node.exe|C:\nodejs\node.exe|C:\nodejs\node.exe|C:\npm\node_modules\@ampcode\cli\main.js`},
		"since updated":    {"amp|/h/.local/bin/amp (deleted)|amp"},
		"a version's name": {"muse-bin-1.4.0-|/h/muse-bin-1.4.0-r2|/h/muse-bin-1.4.0-r2"},
		"retitled":         {"kimi-code|" + node + " (deleted)|kimi-code||||"},
		"retitled freely":  {"⌘ Fix a/b|" + node + "|⌘ Fix a/b"},
		"retitled worker":  {"node|" + node + "|node|/n/@ampcode/cli/amp.js|--model|m", "kimi-code|" + node + "|kimi-code"},
		"by a telltale":    {"goose|/opt/goose|goose|session"},
		"exec -a":          {"node|/h/cursor-agent/versions/1/node|/h/bin/agent|--use-system-ca|/h/cursor-agent/versions/1/index.js"},
		"verbose":          {aider + "|-v|--model|login"},
		"unreadable":       {"aider|"},
	} {
		for i, p := range chain(t, lines...) {
			if role, last := sample.Role(p), i == len(lines)-1; (role == Session) != last {
				t.Errorf("%s: %q has role %d; only the last is the session", how, lines[i], role)
			}
		}
	}
}

func TestWhatIsNoSession(t *testing.T) {
	for line, want := range map[string]Role{
		"amp|/usr/bin/amp|amp|notes.txt":                          Stranger,
		"ampy|/usr/bin/python3|python3|/h/.local/bin/ampy":        Stranger,
		"goose|/h/go/bin/goose|goose|postgres|session|up":         Stranger,
		`cmd.exe|C:\Windows\System32\cmd.exe|cmd.exe`:             Stranger,
		"agent|/opt/datadog/bin/agent|agent|run":                  Stranger,
		"vim|/usr/bin/vim|vim|/n/@ampcode/cli/main.js":            Stranger,
		"node|/usr/bin/node|node|lint.js|/n/@ampcode/cli/main.js": Stranger,
		"node|/usr/bin/node|helper|/n/@ampcode/cli/main.js":       Stranger,
		"node|/h/cursor-agent/versions/1/node|node|server.js":     Stranger,
		"node|/usr/bin/node|node|/h/my-amp-cli-test/main.js":      Stranger,
		"node|/usr/bin/node|node|-e|aider":                        Stranger,
		"python3|/usr/bin/python3|python3|-m|pip|install|aider":   Stranger,
		"aider.sh|/bin/bash|bash|aider.sh":                        Stranger,
		"kimi-code|/opt/other/kimi-code|kimi-code":                Stranger,
		"node|": Stranger,
		"aider|/A/Aider.app/Contents/MacOS/aider|aider|--type=gpu": Stranger,
		"aider|/a|aider|--version":                                 Helper,
		"aider|/a|aider|-v":                                        Helper,
		"aider|/a|aider|--model|m|login":                           Helper,
		"aider|/a|aider|--list":                                    Helper,
		"aider|/a|aider|serve":                                     Shared,
		"aider|/a|aider|--no-tui":                                  Shared,
		"node|/h/cursor-agent/versions/1/node|agent|/h/cursor-agent/versions/1/index.js|login": Helper,
	} {
		if got := sample.Role(chain(t, line)[0]); got != want {
			t.Errorf("%q has role %d, want %d", line, got, want)
		}
	}
}

func TestCommonNameIsFollowedThroughItsLink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("npm makes no links there")
	}
	for target, want := range map[string]Role{"@ampcode/cli/main.js": Session, "other/main.js": Stranger} {
		dir := t.TempDir()
		script, link := filepath.Join(dir, target), filepath.Join(dir, "amp")
		for _, err := range []error{os.MkdirAll(filepath.Dir(script), 0o700), os.WriteFile(script, nil, 0o600), os.Symlink(script, link)} {
			if err != nil {
				t.Fatal(err)
			}
		}
		if got := sample.Role(chain(t, "node|/usr/bin/node|node|"+link)[0]); got != want {
			t.Errorf("a link to %s has role %d, want %d", target, got, want)
		}
	}
}

func TestFlagsAndWordsEndAtTwoDashes(t *testing.T) {
	args := strings.Fields("--resume=a -m x run --resume b -- --resume c")
	if value, _ := Flag(args, "--resume"); value != "b" {
		t.Errorf("--resume is %q", value)
	}
	if words := Words(args, "-m", "--resume"); !slices.Equal(words, []string{"run"}) {
		t.Errorf("the words are %q", words)
	}
}

func TestALinkWithAnotherName(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("npm makes no links there")
	}
	dir := t.TempDir()
	script, link := filepath.Join(dir, "aider.js"), filepath.Join(dir, "ai")
	if err := errors.Join(os.WriteFile(script, nil, 0o600), os.Symlink(script, link)); err != nil {
		t.Fatal(err)
	}
	const amp = "/n/@ampcode/cli/bin/amp.exe"
	for _, tc := range []struct {
		parent, line string
		want         Role
	}{
		{"bash|/bin/bash|bash", "a|" + amp + "|a", Session},
		{"bash|/bin/bash|bash", "a|" + amp + "|a|login", Helper},
		{"bash|/bin/bash|bash", "node|/usr/bin/node|node|" + link, Session},
		{"bash|/bin/bash|bash", "a|/usr/bin/amp|a", Stranger},
		{"bash|/bin/bash|bash", "grep|/n/@ampcode/cli/bin/rg|grep", Stranger},
		{"amp|" + amp + "|amp", "rg|" + amp + "|rg", Stranger},
	} {
		p := chain(t, tc.parent, tc.line)[1]
		if p.TTY = "/dev/pts/1"; sample.Role(p) != tc.want {
			t.Errorf("%q has role %d, want %d", tc.line, sample.Role(p), tc.want)
		}
	}
}
