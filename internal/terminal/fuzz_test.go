package terminal

import (
	"bufio"
	"bytes"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/text"
)

// FuzzWhatTerminalsSay gives any text to the readers of screens, of tmux's listings and of Neovim's answers.
func FuzzWhatTerminalsSay(f *testing.F) {
	for _, seed := range []string{
		"", "a\x1b[1;38;5;9;48:2::1:2:3m漢\x1b[2;7mé\x1b[8mx\x1b[m\t\x0eqx\x0f\x1b]8;;u\x1b\\\n", "TOKEN=\x1b[31mhunter2hunter2\nb\n",
		"%1\t/dev/pts/1\t0\t1\twork:0.0\ttitle\n" + clientRow + "/dev/pts/2\t9\t1\tfocused\t3.4\t%1\twork\txterm\n",
		strings.Join([]string{"1 0 1 0 9 80 24 1 0", "%1", "/dev/pts/1", "work", "sh", "sh", "/", ""}, treeMark), "\x94\x01\x01\xc0\xd9\x01a",
	} {
		f.Add(seed, uint8(20))
	}
	f.Fuzz(func(t *testing.T, said string, width uint8) {
		const height = 5
		preview := previewOf(said, int(width), height)
		if len(preview.Rows) > height {
			t.Errorf("%q has %d rows", said, len(preview.Rows))
		}
		for _, row := range preview.Rows {
			for _, stretch := range row {
				if text.Name(stretch.Text) != stretch.Text {
					t.Errorf("the preview of %q has %q", said, stretch.Text)
				}
			}
		}
		if plain, behind := Backgrounds(said); len(plain) != len(behind) {
			t.Errorf("%q has %d bytes and %d colours", said, len(plain), len(behind))
		}
		if typed := withoutFaint(said); len(typed) > len(said) {
			t.Errorf("%q grew to %q", said, typed)
		}

		_, _ = parsePanes("socket", said)
		_, _ = parseTree("socket", "", said)
		title := strings.ReplaceAll(said, "\n", " ") // tmux lets no newline into one
		if panes, err := parsePanes("socket", "%1\t/dev/pts/1\t0\t1\twork:0.0\t"+title+"\n"); err != nil || len(panes) != 1 || panes[0].Title != title {
			t.Errorf("a pane titled %q reads as %+v, %v", title, panes, err)
		}

		_, _ = readLuaAnswer(bufio.NewReader(strings.NewReader(said)))
		if back, err := readPacked(bufio.NewReader(bytes.NewReader(appendPacked(nil, said)))); back != said || err != nil {
			t.Errorf("%q came back as %q, %v", said, back, err)
		}
	})
}
