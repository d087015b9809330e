package settings

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/all"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func targetOf(t *testing.T, name string) Target {
	target := User{Home: t.TempDir(), Getenv: func(string) string { return "" }}.Targets(all.Agents(), []string{name})[0]
	check(t, os.MkdirAll(filepath.Dir(target.Path), 0o700))
	return target
}

func (t Target) put(test *testing.T, content string) {
	check(test, os.WriteFile(t.Path, []byte(content), 0o640))
}

func (t Target) content() string {
	data, _ := os.ReadFile(t.Path)
	return string(data)
}

// program exists, under a name that a shell would split. On Windows, Program gives no such name.
func program(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "my tools & it's", "ft.exe")
	if anyShell {
		path = filepath.Join(t.TempDir(), "tools", "flocktop-amd64.exe")
	}
	check(t, os.Mkdir(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, nil, 0o700))
	return path
}

const theirs = `{
    // the model
    "model": "opus", "n": 1.50, "cmd": "a && b \u00e9", /* "hooks": {} */
    "hooks": {
        "Stop": [
            {"matcher": "", "hooks": [{"type": "command", "command": "flocktop hook; say done"}]} // mine
        ],
        "Other": [],
    } // the end
}
`

// Files that a removal gives back whole even without their backup.
var ordinary = []string{
	theirs, strings.ReplaceAll(theirs, "\n", "\r\n"), "\ufeff" + theirs, strings.ReplaceAll(theirs, "    ", "\t"),
	`{"a":1}`, `{ "a": 1 /* b */ }`, "// top\n{\n\"a\": [1,\n2],\n}", "{\n  \"a\": 1 \n  ,\n\n}\n\n",
}

func TestInstallThenRemoveGivesBackTheBytes(t *testing.T) {
	program := program(t)
	for _, before := range append([]string{"", " \n", "{}", "{ }\n", "{\n  // nothing yet\n}\n", `{"hooks":{}}`, `{"hooks": {"Stop": [ ]}}`}, ordinary...) {
		target := targetOf(t, "claude")
		target.put(t, before)
		if report, err := target.Install(program, true); err != nil || !report.Changed || target.content() != before {
			t.Errorf("a dry run on %q: %+v, %v", before, report, err)
		}
		_, err := target.Install("/gone/flocktop", false)
		check(t, err)
		if report, _ := target.Status(); report.Standing != Stale {
			t.Errorf("with its program gone it is %s", report.Standing)
		}
		report, err := target.Install(program, false)
		check(t, err)
		backup, _ := os.ReadFile(report.Backup)
		if report.Standing != Installed || len(report.Events) != 8 || report.Program != filepath.ToSlash(program) || string(backup) != before {
			t.Errorf("%q: %+v, with the backup %q", before, report, backup)
		}
		if again, _ := target.Install(program, false); again.Changed {
			t.Errorf("a second install changed %q", before)
		}
		_, err = target.Remove(false)
		check(t, err)
		if left, _ := os.ReadDir(filepath.Dir(target.Path)); target.content() != before || len(left) != 1 {
			t.Errorf("%q came back as %q, among %v", before, target.content(), left)
		}
	}
}

func TestRemoveKeepsLaterEdits(t *testing.T) {
	for _, before := range ordinary {
		target := targetOf(t, "claude")
		target.put(t, before)
		_, err := target.Install(ownName, false)
		check(t, err)
		if strings.Contains(before, "\r\n") && strings.Count(target.content(), "\n") != strings.Count(target.content(), "\r\n") {
			t.Error("install mixed the line endings")
		}
		edit := func(s string) string { return strings.Replace(s, "{", `{"new": true,`, 1) }
		target.put(t, edit(target.content()))
		_, err = target.Remove(false)
		check(t, err)
		if target.content() != edit(before) {
			t.Errorf("got %q\nwant %q", target.content(), edit(before))
		}
	}
}

func TestAHandWrittenHookIsTakenOver(t *testing.T) {
	target := targetOf(t, "codex")
	target.put(t, `{"hooks":{"Stop":[{"hooks":[{"command":"flocktop hook codex"},{"command":"theirs"},{"command":"/bin/flocktop hook"}]}]}}`)
	report, err := target.Install(program(t), false)
	check(t, err)
	if got := target.content(); strings.Count(got, "--provider codex") != 3 || strings.Contains(got, "flocktop hook") || len(report.Advice) != 1 {
		t.Errorf("%s\n%+v", got, report)
	}
	_, err = target.Remove(false)
	check(t, err)
	if got := target.content(); got != `{"hooks":{"Stop":[{"hooks":[{"command":"theirs"}]}]}}` {
		t.Error(got)
	}
}

func TestWhatCannotBeReadIsLeftAlone(t *testing.T) {
	for content, cause := range map[string]string{
		"{\n\"a\": ": "line 2", "[]": "not a JSON object", `{"hooks": null}`: "not an object", "\xff\xfe{\x00}\x00": "UTF-16",
		`{"hooks": {"Stop": {}}}`: "hooks.Stop", `{"hooks": {}, "hooks": {}}`: "twice", "{} {}": "not valid JSON",
	} {
		target := targetOf(t, "claude")
		target.put(t, content)
		_, err := target.Install(ownName, false)
		if _, _ = target.Remove(false); err == nil || !strings.Contains(err.Error(), cause) || target.content() != content {
			t.Errorf("%q: %v, want %q; it is now %q", content, err, cause, target.content())
		}
	}
}

func TestLinksModesAndAbsenceAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and modes")
	}
	for _, exists := range []bool{true, false} {
		target, kept := targetOf(t, "claude"), filepath.Join(t.TempDir(), "dotfile.json")
		check(t, os.Symlink(kept, target.Path))
		if exists {
			target.put(t, `{"a":1}`)
			check(t, os.Chmod(kept, 0o440))
			if _, err := target.Install(ownName, false); err == nil {
				t.Error("a read-only file was replaced")
			}
			check(t, os.Chmod(kept, 0o640))
		}
		_, err := target.Install(ownName, false)
		check(t, err)
		data, _ := os.ReadFile(kept)
		_, err = target.Remove(false)
		check(t, err)
		link, _ := os.Readlink(target.Path)
		info, err := os.Stat(kept)
		if !strings.Contains(string(data), ownName) || link != kept || (err == nil) != exists || exists && info.Mode() != 0o640 {
			t.Errorf("exists %t: installed %q; then the link is to %q, which is %v, %v", exists, data, link, info, err)
		}
	}
}

func TestEveryHomeIsATargetOnce(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{".claude", "work"} {
		check(t, os.Mkdir(filepath.Join(home, name), 0o700))
	}
	env := map[string]string{"CLAUDE_CONFIG_DIR": filepath.Join(home, "work"), "CODEX_HOME": filepath.Join(home, "cx")}
	user := User{Home: home, Getenv: func(name string) string { return env[name] }, Configured: map[string][]string{
		"claude": {filepath.Join(home, "work"), filepath.Join(home, "gone")},
	}}
	var got []string
	for _, target := range user.Targets(all.Agents(), nil) {
		got = append(got, filepath.ToSlash(strings.TrimPrefix(target.Path, home)))
	}
	if want := "/.claude/settings.json /work/settings.json /cx/hooks.json"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func FuzzEditsStayReadable(f *testing.F) {
	for _, seed := range ordinary {
		f.Add(seed)
	}
	entries := all.Agents()[0].(agent.HookInstaller).HookSetup().Events
	f.Fuzz(func(t *testing.T, content string) {
		d, err := parse([]byte(content))
		if err != nil || d.install(entries, commandFor(ownName, "claude")) != nil {
			return
		}
		if d, err = parse(d.bytes()); err != nil || len(d.ours()) < len(entries) {
			t.Fatalf("after install: %v", err)
		}
		d.remove()
		if d, err = parse(d.bytes()); err != nil || len(d.ours()) > 0 {
			t.Fatalf("after remove: %v", err)
		}
	})
}

func FuzzAStatusLineIsGivenBack(f *testing.F) {
	f.Add("/opt/my tools/flocktop", `~/bin/line.sh "$HOME" | head -1 # it's mine`, true)
	f.Fuzz(func(t *testing.T, program, own string, setTimer bool) {
		parseStatusCommand(own)
		want := statusCommand{program: program, provider: "claude", wrapped: own, setTimer: setTimer}
		if anyShell || own == "" || !utf8.ValidString(program+own) {
			return
		}
		if got, ours := parseStatusCommand(want.String()); !ours || got != want {
			t.Errorf("%+v is written as %s, and read as %+v", want, want, got)
		}
	})
}
