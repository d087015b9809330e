package proc

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func statLine(name, state, threads string) string {
	return "42 (" + name + ") " + state + " 7 42 42 34819 42 4194304 90 0 0 0 150 50 9 9 20 -5 " + threads +
		" 0 12345 8654848 300 18446744073709551615 0 0\n"
}

func TestParseStat(t *testing.T) {
	boot := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, tc := range []struct {
		name, state, threads string
		stopped, defunct     bool
	}{
		{"node", "S", "1", false, false},
		{"tmux: server", "T", "1", true, false},
		{"a) Z 1 (b)", "R", "1", false, false},
		{"two\nlines", "Z", "1", false, true},
		{"", "Z", "4", false, false}, // only its first thread has ended
	} {
		got, err := parseStat([]byte(statLine(tc.name, tc.state, tc.threads)), boots{{at: boot}}, 4096)
		want := Stat{
			ID: ID{42, 12345}, PPID: 7, Group: 42, Session: 42, Name: tc.name, Stopped: tc.stopped, Defunct: tc.defunct, TTY: "/dev/pts/3",
			StartedAt: boot.Add(123450 * time.Millisecond), CPU: 2 * time.Second, RSS: 300 * 4096,
		}
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%q: %v\n%s", tc.name, err, diff)
		}
	}
	line := statLine("node", "S", "1")
	if got, _ := parseStat([]byte(strings.Replace(line, "34819 42", "34819 7", 1)), boots{{at: boot}}, 4096); !got.Behind {
		t.Error("a process whose shell has the terminal is not behind")
	}
	if got, _ := parseStat([]byte(strings.Replace(line, "4194304", "4194368", 1)), boots{{at: boot}}, 4096); !got.Forked {
		t.Error("a process that has run no program is not marked as forked")
	}
	for n := range strings.Index(line, " 18446") + 1 {
		if got, err := parseStat([]byte(line[:n]), boots{{at: boot}}, 4096); err == nil {
			t.Errorf("%q parses as %+v", line[:n], got)
		}
	}
}

func TestTTYPath(t *testing.T) {
	for device, want := range map[uint64]string{
		0: "", 0x8800: "/dev/pts/0", 0x10882c: "/dev/pts/300", 0x0401: "/dev/tty1", 0x0440: "/dev/ttyS0", 0x0501: "/dev/char/5:1",
	} {
		if got := ttyPath(device); got != want {
			t.Errorf("ttyPath(%#x) = %q, want %q", device, got, want)
		}
	}
}

func TestParseArgs(t *testing.T) {
	for cmdline, want := range map[string][]string{
		"": nil, "\x00": nil, "sh\x00\x00a b\x00": {"sh", "", "a b"}, "claude\x00\x00\x00": {"claude"}, "no end": {"no end"},
	} {
		if got := parseArgs([]byte(cmdline)); !cmp.Equal(got, want) {
			t.Errorf("parseArgs(%q) = %q, want %q", cmdline, got, want)
		}
	}
}

func TestListenersFromTable(t *testing.T) {
	got := listeners{}
	got.addTable([]byte(`  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100007F:1435 00000000:0000 0A 00000000:00000000 00:00000000 00000000  1000        0 501 1 0000000000000000 100 0 0 10 0
   1: 0100007F:1435 0100007F:C350 01 00000000:00000000 00:00000000 00000000  1000        0 502 1 0000000000000000 20 4 30 10 -1
   2: 00000000000000000000000001000000:FFFF 00000000000000000000000000000000:0000 0A 00000000:00000000 00:00000000 00000000 0 0 503 1
   3: 0100007F:PORT 00000000:0000 0A 00000000:00000000 00:00000000 00000000  1000        0 504 1
   4: 0100007F:0050 00000000:0000 0A`))
	if want := (listeners{501: 5173, 503: 65535}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestListenersFromDiag(t *testing.T) {
	message := func(kind uint16, body []byte) []byte {
		header := make([]byte, 16)
		binary.NativeEndian.PutUint32(header, uint32(16+len(body)))
		binary.NativeEndian.PutUint16(header[4:], kind)
		return slices.Concat(header, body)
	}
	socket := message(20, binary.NativeEndian.AppendUint32(slices.Concat([]byte{2, 10, 0, 0, 0x14, 0x35}, make([]byte, 62)), 501))
	for _, tc := range []struct {
		name         string
		datagram     []byte
		done, failed bool
		want         listeners
	}{
		{"more to come", socket, false, false, listeners{501: 5173}},
		{"last", slices.Concat(socket, message(3, make([]byte, 4))), true, false, listeners{501: 5173}},
		{"ends in a failure", message(3, []byte{1, 1, 1, 1}), true, true, nil},
		{"refused", message(2, make([]byte, 20)), true, true, nil},
		{"cut", socket[:40], true, true, nil},
		{"no length", make([]byte, 16), true, true, nil},
	} {
		got := listeners{}
		if done, err := got.addDiag(tc.datagram); done != tc.done || (err != nil) != tc.failed || !maps.Equal(got, tc.want) {
			t.Errorf("%s: %v, done %t, error %v", tc.name, got, done, err)
		}
	}
}

func TestProgram(t *testing.T) {
	for file, want := range map[string]string{"/usr/bin/node": "node", `C:\Tools\Codex.EXE`: "codex", "llama.cpp": "llama.cpp"} {
		if got := Program(file); got != want {
			t.Errorf("Program(%q) = %q, want %q", file, got, want)
		}
	}
}

func TestTheMachinesLoad(t *testing.T) {
	var got Load
	got.addTimes([]byte("cpu  100 10 40 800 30 5 15 0 70 0\ncpu0 1 2\ncpu1 1 2\nintr 5\n"))
	got.addMemory([]byte("MemTotal:        1000 kB\nMemFree:  1 kB\nMemAvailable:     400 kB\n"))
	want := Load{Busy: 170 * tick, Total: 1000 * tick, Cores: 2, MemoryUsed: 600 << 10, MemoryTotal: 1000 << 10}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestParseCgroup(t *testing.T) {
	for lines, want := range map[string]string{
		"0::/user.slice/a.service\n":                        "/user.slice/a.service",
		"4:memory:/m\n1:name=systemd:/b.scope\n0::/other\n": "/b.scope",
		"": "",
	} {
		if got := parseCgroup([]byte(lines)); got != want {
			t.Errorf("%q gives %q, want %q", lines, got, want)
		}
	}
}

func TestATallyIsBelievedOnlyIfItCouldBeTrue(t *testing.T) {
	for loadavg, want := range map[string]string{"0.20 0.18 0.12 1/80 11206\n": "80 11206", "0.00 0.00 0.00 0/0 0\n": "", "": ""} {
		if got := parseTally([]byte(loadavg)); got != want {
			t.Errorf("%q gives %q, want %q", loadavg, got, want)
		}
	}
}
