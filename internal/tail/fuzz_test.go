package tail

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json/jsontext"
)

// FuzzLines compares Lines with a plain split, and holds that JSON which is shortened is still JSON.
func FuzzLines(f *testing.F) {
	f.Add("\ufeff{}\r\n\n\x00{\"a\":1}\nhalf", uint8(0))
	f.Add(`\u00e9\\\"é`, uint8(3))
	f.Fuzz(func(t *testing.T, content string, shift uint8) {
		var got, want []string
		whole := content[:strings.LastIndexByte(content, '\n')+1]
		for line := range strings.SplitSeq(whole, "\n") {
			if line = strings.Trim(line, " \t\r\x00\ufeff"); line != "" {
				want = append(want, line)
			}
		}
		read, err := Lines(iotest.OneByteReader(strings.NewReader(content)), func(line []byte) { got = append(got, string(line)) })
		if err != nil || read != int64(len(whole)) || !slices.Equal(got, want) {
			t.Errorf("%q gives %q in %d bytes, %v; want %q", content, got, read, err, want)
		}

		// The content lies where the string is cut.
		long := []byte(`["` + strings.Repeat("x", keptString-int(shift)) + content + `",7]`)
		short := new(shortener).add(long[:len(long)/2]).add(long[len(long)/2:]).line
		if jsontext.Value(long).IsValid() && (!jsontext.Value(short).IsValid(jsontext.AllowInvalidUTF8(true)) || !bytes.HasSuffix(short, []byte(",7]"))) {
			t.Errorf("%q, cut after %d bytes, ends %q", content, shift, short[max(len(short)-300, 0):])
		}
	})
}
