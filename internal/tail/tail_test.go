package tail

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func into(lines *[]string) func([]byte) {
	return func(line []byte) { *lines = append(*lines, string(line)) }
}

func TestLines(t *testing.T) {
	for _, tc := range []struct {
		name, whole, rest string
		want              []string
	}{
		{"empty", "", "", nil},
		{"half-written line", "{}\n", `{"a":`, []string{"{}"}},
		{"no newline yet", "", "{}", nil},
		{"blank lines", "\n \t\n{}\n\r\n", "", []string{"{}"}},
		{"BOM and CRLF", "\ufeff{}\r\n[]\r\n", "", []string{"{}", "[]"}},
		{"zeros after a crash", "\x00\x00{}\n", "\x00", []string{"{}"}},
	} {
		var got []string
		n, err := Lines(iotest.OneByteReader(strings.NewReader(tc.whole+tc.rest)), into(&got))
		if err != nil || int(n) != len(tc.whole) || !slices.Equal(got, tc.want) {
			t.Errorf("%s: %q in %d bytes, %v; want %q in %d", tc.name, got, n, err, tc.want, len(tc.whole))
		}
	}
}

func TestFailedReadCountsOnlyWholeLines(t *testing.T) {
	n, err := Lines(io.MultiReader(strings.NewReader("{}\n{"), iotest.ErrReader(fs.ErrClosed)), func([]byte) {})
	if n != 3 || !errors.Is(err, fs.ErrClosed) {
		t.Errorf("read %d bytes, %v", n, err)
	}
}

func TestPiecesWithRestartsEqualWhole(t *testing.T) {
	lengths := []int{0, 1, 40, markLength, chunk - 9, chunk, 3 * chunk, MaxLine - 8, MaxLine - 7, MaxLine + chunk}
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		var content string
		for _, i := range random.Perm(len(lengths)) {
			content += `{"a":"` + strings.Repeat(string(rune('a'+i)), lengths[i]) + "\"}\n"
		}
		var got, want []string
		_, err := Lines(strings.NewReader(content), into(&want))
		must(t, err)

		file, err := os.Create(filepath.Join(t.TempDir(), "log"))
		must(t, err)
		saved := []byte("{}")
		for rest := content; rest != ""; {
			// Half of the pieces end just around a newline.
			n := random.IntN(MaxLine)
			if n%2 == 0 {
				n = strings.IndexByte(rest, '\n') + random.IntN(3)
			}
			n = min(n, len(rest))
			_, err = file.WriteString(rest[:n])
			must(t, err)
			rest = rest[n:]

			var p Position
			must(t, json.Unmarshal(saved, &p))
			must(t, p.Read(file.Name(), into(&got)))
			saved, err = json.Marshal(p)
			must(t, err)
		}
		must(t, file.Close())
		if len(want) != len(lengths) || !slices.Equal(got, want) {
			t.Errorf("seed %d: the %d lines read in pieces are not the %d read whole", seed, len(got), len(want))
		}
	}
}

func TestHugeLineKeepsWhatSurroundsItsStrings(t *testing.T) {
	for _, tc := range []struct {
		unit, means string
		size        int
	}{
		{"x", "x", 20 << 20},
		{"€", "€", 2 * MaxLine},
		{`\"`, `"`, 2 * MaxLine},
		{`\\`, `\`, 2 * MaxLine},
		{`\u00e9`, "é", 2 * MaxLine},
	} {
		content := `{"Data":"` + strings.Repeat(tc.unit, tc.size/len(tc.unit)) + `","ID":"after"}` + "\n{}\n"
		var lines []string
		n, err := Lines(strings.NewReader(content), into(&lines))
		if err != nil || int(n) != len(content) || len(lines) != 2 || lines[1] != "{}" {
			t.Fatalf("%s: %d lines in %d of %d bytes, %v", tc.unit, len(lines), n, len(content), err)
		}
		var got struct{ Data, ID string }
		must(t, json.Unmarshal([]byte(lines[0]), &got))
		if got.ID != "after" || got.Data == "" || len(got.Data) > keptString+3 || strings.Trim(got.Data, tc.means) != "" {
			t.Errorf("%s: id %q after %d bytes of data", tc.unit, got.ID, len(got.Data))
		}
	}
}

func TestLineLimit(t *testing.T) {
	for name, line := range map[string]string{
		"just fits":        `"` + strings.Repeat("x", MaxLine-2) + `"`,
		"no string to cut": strings.Repeat("1,", MaxLine),
	} {
		var got []string
		if _, err := Lines(strings.NewReader(line+"\n"), into(&got)); err != nil || !slices.Equal(got, []string{line[:MaxLine]}) {
			t.Errorf("%s: did not get the first MaxLine bytes (%v)", name, err)
		}
	}
}

func TestFileThatNoLongerHoldsWhatWasRead(t *testing.T) {
	const first = "{\"n\":1}\n"
	for _, tc := range []struct {
		name, content string
		renamed       bool
	}{
		{"emptied", "", false},
		{"shrunk", "{}\n", false},
		{"rewritten", "{\"n\":2}\n", false},
		{"rewritten longer", "{\"n\":2}\n{}\n", false},
		{"another file with the same start", first + "{}\n", true},
	} {
		t.Run(tc.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "log")
			must(t, os.WriteFile(path, []byte(first), 0o600))
			var p Position
			must(t, p.Read(path, func([]byte) {}))
			switch {
			case !tc.renamed:
				must(t, os.WriteFile(path, []byte(tc.content), 0o600))
			default:
				must(t, os.WriteFile(path+".new", []byte(tc.content), 0o600))
				must(t, os.Rename(path+".new", path))
			}
			before := p
			if err := p.Read(path, func(line []byte) { t.Errorf("read %s", line) }); !errors.Is(err, ErrReplaced) || p != before {
				t.Errorf("error %v, and the position went from %v to %v", err, before, p)
			}
		})
	}
}
