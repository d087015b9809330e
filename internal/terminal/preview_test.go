package terminal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/board"
)

func plainRows(p board.Preview) string {
	var out strings.Builder
	for _, row := range p.Rows {
		for _, run := range row {
			out.WriteString(run.Text)
		}
		out.WriteByte('|')
	}
	return out.String()
}

func TestAPreviewKeepsOnlyTextAndStyles(t *testing.T) {
	for _, c := range []struct{ name, capture, want string }{
		{"other sequences", "a\x1b]8;;http://x\x1b\\b\x1b]8;;\x1b\\\x1b[2J\x1b]52;c;eA==\a\a\rc\u202e\n", "abc�|"},
		{"concealed", "a\x1b[8mbc\x1b[28md\n", "a  d|"},
		{"boxes and tabs", "\x0elqk\x0fq\tx\n", "┌─┐q    x|"},
		{"wide at the edge", "12345678901設定\n", "12345678901|設定|"},
		{"blank rows", "a  \n\n   \n", "a|"},
		{"a secret in two colours", "TOKEN=\x1b[31mfake\x1b[32mfake\x1b[0m ls\n", "TOKEN=*** ls|"},
		{"a secret that began above the screen", "old\nTOKEN=fakefakefakefake\nb\nc\n", "TOKEN=***|b|c|"},
	} {
		if got := plainRows(previewOf(c.capture, 12, 3)); got != c.want {
			t.Errorf("%s: %q, want %q", c.name, got, c.want)
		}
	}
	red, rgb := board.Color{Kind: board.IndexedColor, Index: 9}, board.Color{Kind: board.TrueColor, R: 1, G: 2, B: 3}
	want := [][]board.Stretch{
		{{Text: "a", Style: board.Style{Foreground: red, Background: rgb, Effects: board.Bold}}},
		{{Text: "b", Style: board.Style{Foreground: red, Effects: board.Underline}}, {Text: "c", Style: board.Style{Foreground: rgb}}},
	}
	if diff := cmp.Diff(want, previewOf("\x1b[1;91;48;2;1;2;3ma\n\x1b[22;49;4:3;58;5;1mb\x1b[m\x1b[38:2::1:2:3mc\n", 80, 24).Rows); diff != "" {
		t.Error(diff)
	}
}

func TestTmuxIsListedAndPreviewed(t *testing.T) {
	host, first, _ := recordingPane(t)
	folder := filepath.Join(t.TempDir(), "odd\tname\nhere")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	const script = `printf '\033[32mgreen\033[0m API_KEY=fakefakefakefakefakefakefake done'; exec cat`
	if _, err := host.run(t.Context(), first.Address, "new-session", "-d", "-s", "two", "-n", "設定", "-x", "20", "-y", "9", "-c", folder, "sh", "-c", script,
		";", "split-window", "-d", "-t", "two:", "cat"); err != nil {
		t.Fatal(err)
	}
	var (
		sessions []board.TerminalSession
		preview  board.Preview
		err      error
	)
	eventually(t, "the pane to print", func() bool {
		if sessions, err = host.List(t.Context(), first.Address); err != nil || len(sessions) != 2 || len(sessions[1].Windows[0].Panes) != 2 {
			t.Fatal(sessions, err)
		}
		preview, _ = host.Preview(t.Context(), sessions[1].Windows[0].Panes[0])
		return strings.Contains(plainRows(preview), "ne|")
	})
	window := sessions[1].Windows[0]
	if p := window.Panes[0]; window.Name != "設定" || p.Location != "two:0.0" || !p.Active || p.Width != 20 || !strings.Contains(p.Cwd, "odd") {
		t.Errorf("listed %+v", window)
	}
	if got := plainRows(preview); got != "green API_KEY=*** do|ne|" || preview.Rows[0][0].Style.Foreground.Index != 2 {
		t.Errorf("previewed %q: %+v", got, preview)
	}
	if sessions, err := host.List(t.Context(), first.Address+"-gone"); sessions != nil || err != nil {
		t.Errorf("a server that is not running gave %v, %v", sessions, err)
	}
}
