package proc

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

// FuzzTextOfProcesses gives any text to the readers of /proc, ps and lsof, and then hides it where a process can: in its name and arguments.
func FuzzTextOfProcesses(f *testing.F) {
	for _, seed := range []string{
		"", "a) Z 1 (b", "7 1 7 7 501 900 S+ ttys001 1-02:03.45 Fri Dec 25 09:00:00 2026 my node", "/my apps/sh -c a=b c KEY=d e",
		"p7\x00fcwd\x00n/work (deleted)\x00\n", "cpu  1 2 3 4 5\ncpu0 1\nMemTotal: 8 kB", "0::/a\n1:name=systemd:/b",
		"0: 0100007F:1435 00000000:0000 0A 0 0 0 1000 0 77", "\x14\x00\x00\x00\x03\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00",
	} {
		f.Add(seed, "sh")
	}
	f.Fuzz(func(t *testing.T, text, name string) {
		data := []byte(text)
		_, _ = parseStat(data, nil, 4096)
		_, _ = listeners{}.addDiag(data)
		listeners{}.addTable(data)
		new(Load).addTimes(data)
		new(Load).addMemory(data)
		parsePSRow(text)
		parseCommands(data)
		parseLsof(data)
		if tally := parseTally(data); !strings.Contains(text, tally) {
			t.Errorf("the tally %q is not in %q", tally, text)
		}
		if group := parseCgroup(data); !strings.Contains(text, group) {
			t.Errorf("the cgroup %q is not in %q", group, text)
		}
		if args := parseArgs(data); strings.Join(args, "\x00") != strings.TrimRight(text, "\x00") {
			t.Errorf("%q has the arguments %q", text, args)
		}

		stat, err := parseStat(fmt.Appendf(nil, "7 (%s) S 3 7 7 0 -1 0 0 0 0 0 5 6 0 0 20 0 1 0 900 0 2 0\n", text), nil, 4096)
		if err != nil || stat.Name != text || stat.ID != (ID{7, 900}) || stat.PPID != 3 || stat.Defunct || stat.RSS != 8192 {
			t.Errorf("a process named %q reads as %+v, %v", text, stat, err)
		}
		row, ok := parsePSRow("7 3 7 0 501 2 S ?? 0:00.11 Fri Dec 25 09:00:00 2026 " + text)
		if !ok || row.PID != 7 || row.PPID != 3 || row.Name != strings.TrimSpace(text) {
			t.Errorf("ps's row for %q reads as %+v", text, row)
		}
		if squeezed := func(s string) string { return strings.Join(strings.Fields(s), " ") }; !strings.HasPrefix(
			squeezed(text), squeezed(strings.Join(splitCommand(text, name), " "))) {
			t.Errorf("%q splits into %q", text, splitCommand(text, name))
		}
		if environ, ok := splitEnviron([]byte(text+" A=1"), data); !ok || !bytes.Equal(environ, []byte("A=1\x00")) {
			t.Errorf("the command %q has the variables %q", text, environ)
		}
	})
}
