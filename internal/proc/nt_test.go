package proc

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"
	"time"
	"unicode/utf16"
)

// The offsets here are written out from Windows's headers, apart from the decoder's constants.

func wide(text string) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
	return data
}

// laidOut returns size bytes, with a number at each offset.
func laidOut(size int, numbers map[int]any) []byte {
	data := make([]byte, size)
	for at, number := range numbers {
		_, _ = binary.Encode(data[at:], binary.LittleEndian, number)
	}
	return data
}

const ntBase = 0x7ff000001000

func ntProcessList() []byte {
	name := wide("Nöde.EXE")
	return slices.Concat(
		laidOut(256, map[int]any{0: uint32(256), 4: uint32(2)}), // the idle process
		laidOut(256, map[int]any{
			0: uint32(256 + len(name)), 4: uint32(7), 32: uint64(134000000001234567), 40: uint64(15e6), 48: uint64(5e6),
			56: uint16(len(name)), 64: uint64(ntBase + 512), 80: uint64(4242), 88: uint64(400), 136: uint64(99 << 20), 144: uint64(5 << 20),
		}), name,
		laidOut(256, map[int]any{80: uint64(5000)}), // it has exited
	)
}

func TestWindowsProcessList(t *testing.T) {
	data, table := ntProcessList(), map[int]Stat{}
	want := Stat{
		ID: ID{4242, 134000000001234567}, PPID: 400, FixedParent: true, Name: "nöde", CPU: 2 * time.Second, RSS: 5 << 20,
		StartedAt: time.Date(2025, 8, 18, 14, 13, 20, 123456700, time.UTC),
	}
	if err := parseNTProcesses(data, ntBase, table); err != nil || len(table) != 1 || table[4242] != want {
		t.Errorf("got %+v, %v\nwant %+v", table, err, want)
	}
	for size := range data {
		if err := parseNTProcesses(data[:size], ntBase, table); !errors.Is(err, errNTLayout) {
			t.Fatalf("cut at %d: %v", size, err)
		}
	}
	if err := parseNTProcesses(data, ntBase+1<<20, table); !errors.Is(err, errNTLayout) {
		t.Errorf("a name outside the buffer: %v", err)
	}
}

func TestWindowsParameters(t *testing.T) {
	want := ntParameters{[3]uint64{4, 8, 12}, ntSpan{0x1000, 20}, ntSpan{0x2000, 30}, ntSpan{0x3000, 40}}
	for isWide, data := range map[bool][]byte{
		true: laidOut(0x3f8, map[int]any{
			0x20: [3]uint64{4, 8, 12}, 0x38: [2]uint16{20, 520}, 0x40: uint64(0x1000), 0x70: uint16(30), 0x78: [2]uint64{0x2000, 0x3000}, 0x3f0: uint64(40),
		}),
		false: laidOut(0x294, map[int]any{
			0x18: [3]uint32{4, 8, 12}, 0x24: [2]uint16{20, 520}, 0x28: uint32(0x1000), 0x40: uint16(30), 0x44: [2]uint32{0x2000, 0x3000}, 0x290: uint32(40),
		}),
	} {
		if layout := ntLayoutFor(isWide); layout.size() != len(data) || layout.parse(data) != want {
			t.Errorf("64 bits: %t: got %+v", isWide, layout.parse(data))
		}
	}
}

func TestWindowsTables(t *testing.T) {
	ports, port := map[int][]int{}, [2]byte{0x14, 0x35}
	v4 := laidOut(4+24, map[int]any{0: uint32(1), 4 + 8: port, 4 + 20: uint32(44)})
	v6 := laidOut(4+56, map[int]any{0: uint32(1), 4 + 20: [2]byte{0, 80}, 4 + 52: uint32(44)})
	if err := errors.Join(parseNTListeners(v4, false, ports), parseNTListeners(v6, true, ports)); err != nil || !slices.Equal(ports[44], []int{5173, 80}) {
		t.Errorf("ports: %v, %v", ports, err)
	}
	if err := parseNTListeners(v4, true, ports); !errors.Is(err, errNTLayout) {
		t.Errorf("a table that is too short: %v", err)
	}

	want := []ntHandle{{value: 0x1c, access: 0x12019f, kind: 37}}
	own := laidOut(16+40, map[int]any{0: uint64(1), 16: uint64(0x1c), 16 + 24: [2]uint32{0x12019f, 37}})
	if got, err := parseNTHandles(own); err != nil || !slices.Equal(got, want) {
		t.Errorf("a process's handles: %v, %v", got, err)
	}
	all := laidOut(16+80, map[int]any{0: uint64(2), 16 + 8: uint64(40), 56 + 8: [2]uint64{44, 0x1c}, 56 + 24: uint32(0x12019f), 56 + 30: uint16(37)})
	if got, err := parseNTSystemHandles(all, 44); err != nil || !slices.Equal(got, want) {
		t.Errorf("the system's handles: %v, %v", got, err)
	}
}

var commandLines = map[string][]string{
	`"C:\Program Files\nodejs\node.exe"  "C:\npm\\cli.js" -p "fix it"`: {`C:\Program Files\nodejs\node.exe`, `C:\npm\\cli.js`, "-p", "fix it"},
	`x a\\\b d"e f"g h`:      {"x", `a\\\b`, "de fg", "h"},
	`x a\\\"b c "" d`:        {"x", `a\"b`, "c", "", "d"},
	`x a\\\\"b c" d`:         {"x", `a\\b c`, "d"},
	`x a"b"" c d`:            {"x", `ab"`, "c", "d"},
	"C:\\x.exe\t\"unclosed ": {`C:\x.exe`, "unclosed "},
	`"C:\dir\" 日本`:           {`C:\dir\`, "日本"},
}

func TestWindowsStrings(t *testing.T) {
	for line, want := range commandLines {
		if got := splitCommandLine(line); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	for path, want := range map[string]string{`C:\`: `C:\`, `C:\api\`: `C:\api`, `\\?\C:\a.lock`: `C:\a.lock`, `\\?\UNC\nas\home\x`: `\\nas\home\x`} {
		if got := ntPath(path); got != want {
			t.Errorf("%s: got %s", path, got)
		}
	}
	block := wide("=C:=C:\\api\x00Claude_Pid=44\x00HOME=/c/Users/x\x00UserProfile=C:\\Users\\é😀\x00\x00OLD=1\x00")
	if got := string(parseNTEnviron(block)); got != "CLAUDE_PID=44\x00HOME=C:\\Users\\é😀\x00" || slices.Max(block) != 0 {
		t.Errorf("got %q, and left %q", got, block)
	}
}

func FuzzWindowsDecoders(f *testing.F) {
	f.Add(ntProcessList())
	f.Add([]byte(`"a" \\\"b "c"" d`))
	f.Fuzz(func(t *testing.T, data []byte) {
		_ = parseNTProcesses(data, ntBase, map[int]Stat{})
		_ = parseNTListeners(data, true, map[int][]int{})
		_, _ = parseNTHandles(data)
		if args := splitCommandLine(string(data)); len(args) > len(data) {
			t.Errorf("%d arguments in %q", len(args), data)
		}
		if environ := parseNTEnviron(slices.Clone(data)); len(environ) > 0 && environ[len(environ)-1] != 0 {
			t.Errorf("%q has no end", environ)
		}
	})
}
