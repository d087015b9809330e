package settings

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func statusOf(t *testing.T, target Target) string {
	_, d, err := target.open()
	check(t, err)
	return d.statusText()
}

func TestTheStatusLineIsTakenOnlyWhenAskedAndGivenBack(t *testing.T) {
	program := program(t)
	for _, before := range append([]string{
		"{}", `{"statusLine":{"type":"command","command":"~/line.sh"}}`,
		"\ufeff{\r\n\t\"statusLine\": {\"refreshInterval\": 5, \"command\": \"echo 'caf\\u00e9' \\/ \\u003e\\n#x\", \"type\": \"command\"}\r\n}",
	}, ordinary...) {
		target := targetOf(t, "claude")
		target.put(t, before)
		own := statusOf(t, target)
		if report, err := target.Install("/gone/flocktop", false); err != nil || report.StatusLine || statusOf(t, target) != own {
			t.Errorf("a plain install on %q: %+v, %v", before, report, err)
		}
		asked := target
		asked.WithStatusLine = true
		_, err := asked.Install("/gone/flocktop", false)
		if anyShell && own != "" {
			if err == nil || statusOf(t, target) != own {
				t.Errorf("%q was wrapped on Windows: %v", before, err)
			}
			continue
		}
		check(t, err)
		_, err = target.Install(program, false)
		check(t, err)
		if c, ours := parseStatusCommand(statusOf(t, target)); !ours || c.wrapped != own || c.program != filepath.ToSlash(program) {
			t.Errorf("after a repair of %q the command is %+v", before, c)
		}
		if again, _ := asked.Install(program, false); again.Changed || !again.StatusLine || strings.Count(target.content(), timerSetting+`":`) != 1 {
			t.Errorf("a second install on %q: %+v\n%s", before, again, target.content())
		}
		_, err = target.Remove(false)
		check(t, err)
		if target.content() != before {
			t.Errorf("%q came back as %q", before, target.content())
		}
	}
}

func TestTheStatusLineComesBackBesideLaterEdits(t *testing.T) {
	if anyShell {
		t.Skip("no status line is wrapped on Windows")
	}
	const before = `{"a":1,"statusLine":{"type":"command","command":"a && b"}}`
	target := targetOf(t, "claude")
	target.WithStatusLine = true
	target.put(t, before)
	_, err := target.Install(program(t), false)
	check(t, err)
	target.put(t, strings.Replace(target.content(), `"a":1`, `"a":2`, 1))
	_, err = target.Remove(false)
	check(t, err)
	if want := strings.Replace(before, "1", "2", 1); target.content() != want {
		t.Errorf("it is %s, want %s", target.content(), want)
	}
}

func TestAStatusLineThatCannotBeWrappedIsLeftAlone(t *testing.T) {
	for _, before := range []string{`{"statusLine":null}`, `{"statusLine":{"type":"other","command":"x"}}`, `{"statusLine":{},"statusLine":{}}`} {
		target := targetOf(t, "claude")
		target.WithStatusLine = true
		target.put(t, before)
		if _, err := target.Install(ownName, false); err == nil || !strings.Contains(err.Error(), "statusLine") || target.content() != before {
			t.Errorf("%s: %v", before, err)
		}
	}
}

func TestTheUsersOwnLineOutlivesFlocktop(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	for wrapped, want := range map[string]string{"": "", `printf "it's %s" "$(cat)" # note`: "it's input"} {
		shell := exec.CommandContext(t.Context(), "sh", "-c", statusCommand{"/gone away/flocktop", "claude", wrapped, true}.String())
		shell.Stdin = strings.NewReader("input")
		if out, err := shell.CombinedOutput(); err != nil || string(out) != want {
			t.Errorf("around %q it prints %q: %v", wrapped, out, err)
		}
	}
}

func TestThePluginComesAndGoesWhole(t *testing.T) {
	target, program := targetOf(t, "claude"), program(t)
	check(t, os.Remove(target.home))
	plugin := target.Plugin()
	stands := func(want Standing) {
		t.Helper()
		if report, err := plugin.Status(); err != nil || report.Standing != want {
			t.Errorf("it is %+v, want %s: %v", report, want, err)
		}
	}
	installs := func(program string, dryRun, changed bool) {
		t.Helper()
		if report, err := plugin.Install(program, dryRun); err != nil || report.Changed != changed {
			t.Errorf("install: %+v, %v", report, err)
		}
	}
	installs(program, true, true)
	stands(Absent)
	installs("/gone/flocktop", false, true)
	stands(Stale)
	installs(program, false, true)
	installs(program, false, false)
	check(t, os.Remove(filepath.Join(plugin.Path, "hooks", "pane.tsx")))
	stands(Partial)
	installs(program, false, true)
	stands(Installed)

	check(t, os.MkdirAll(filepath.Join(plugin.Path, ".claude-plugin", "types", "claude-code"), 0o700))
	_, err := plugin.Remove(false)
	check(t, err)
	if left, err := os.ReadDir(filepath.Dir(target.home)); err != nil || len(left) > 0 {
		t.Errorf("remove left %v: %v", left, err)
	}
}

func TestTheUsersOwnSkillOfThatNameIsLeftAlone(t *testing.T) {
	plugin := targetOf(t, "claude").Plugin()
	skill := filepath.Join(plugin.Path, "SKILL.md")
	check(t, write(skill, nil, 0o600, func() error { return nil }))
	if _, err := plugin.Install(ownName, false); err == nil {
		t.Error("install took the folder")
	}
	if report, err := plugin.Remove(false); err != nil || report.Changed || missing(skill) {
		t.Errorf("remove: %+v, %v", report, err)
	}
}
