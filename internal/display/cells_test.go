package display

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
)

func texts(lines []Line) []string {
	var out []string
	for _, line := range lines {
		out = append(out, line.String())
	}
	return out
}

func TestFittingCountsCellsAndKeepsCharactersWhole(t *testing.T) {
	for _, c := range []struct {
		text  string
		width int
		want  string
	}{
		{"login", 7, "login  "},
		{"login", 5, "login"},
		{"login", 4, "log…"},
		{"login", 1, "…"},
		{"login", 0, ""},
		{"login", -3, ""},
		{"設定画面", 9, "設定画面 "},
		{"設定画面", 7, "設定画…"},
		{"設定画面", 6, "設定… "},
		{"cafe\u0301 noir", 5, "cafe\u0301…"},
		{"a🚀b🚀", 3, "a… "},
		{"🇯🇵🇰🇷🇹🇼", 5, "🇯🇵🇰🇷…"},
	} {
		if got := Line(nil).AddFitted(Text(Plain, c.text), c.width).String(); got != c.want {
			t.Errorf("%q in %d cells = %q, want %q", c.text, c.width, got, c.want)
		}
	}
}

func TestCutLeavesItsLineAlone(t *testing.T) {
	line := Text(Strong, "api").Add(Faint, " · billing")
	if got := line.Cut(8).String(); got != "api · b…" || line.String() != "api · billing" {
		t.Errorf("cut = %q, line = %q", got, line)
	}
}

func TestTableCellsMeasureTheSameInEveryTerminal(t *testing.T) {
	for text, want := range map[string]string{
		"⚠\ufe0f careful":       "⚠ careful",
		"👩\u200d💻 at work":      "👩 at work",
		"👍🏽":                    "👍",
		"one\n\ttwo":            "one two",
		"1\ufe0f\u20e3 설정 画面 🚀": "1 설정 画面 🚀",
	} {
		got := cellText(text)
		if got != want || ansi.StringWidth(got) != Width(got) || ansi.StringWidthWc(got) != Width(got) {
			t.Errorf("cellText(%q) = %q, %d cells; want %q", text, got, Width(got), want)
		}
	}
}

func TestWrap(t *testing.T) {
	for _, c := range []struct {
		text  string
		width int
		want  []string
	}{
		{"rm -rf build dist", 12, []string{"rm -rf build", "dist"}},
		{"a /very/long/path", 8, []string{"a /very/", "long/pat", "h"}},
		{"one\n\n\ttwo", 10, []string{"one", "", "    two"}},
		{"設定画面を翻訳", 5, []string{"設定", "画面", "を翻", "訳"}},
		{"設定", 1, []string{"設", "定"}},
		{"no limit at all", 0, []string{"no limit at all"}},
	} {
		if diff := cmp.Diff(c.want, texts(Wrap(Plain, c.text, c.width))); diff != "" {
			t.Errorf("Wrap(%q, %d):\n%s", c.text, c.width, diff)
		}
	}
}

func FuzzWrapLosesNothingAndCutNeverOverflows(f *testing.F) {
	f.Add("rm -rf 設定 👩\u200d💻 ⚠\ufe0f e\u0301 नमस्ते\tend", uint8(7))
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' || r >= 0x7f && r < 0xa0 }) {
			t.Skip("a board holds no such text")
		}
		squeeze := strings.NewReplacer(" ", "", "\t", "").Replace
		if got := strings.Join(texts(Wrap(Plain, text, int(width))), ""); squeeze(got) != squeeze(text) {
			t.Errorf("wrapped to %q", got)
		}
		if cut := Text(Plain, text).Cut(int(width)); !utf8.ValidString(cut.String()) || cut.Width() > int(width) {
			t.Errorf("cut to %q", cut)
		}
	})
}

func TestRenderWritesEachStyleOnceAndClosesIt(t *testing.T) {
	line := func() Line { return Text(Busy, "a").Add(Busy, "b").Add(Plain, "c").Add(Strong, "d") }
	for name, c := range map[string]struct {
		palette Palette
		line    Line
		want    string
	}{
		"no palette":     {Palette{}, line().Select(), "abcd"},
		"dark":           {Dark(), line(), "\x1b[0;38;5;114mab\x1b[0mc\x1b[0;1md\x1b[0m"},
		"light selected": {Light(), line()[2:].Select(), "\x1b[0;48;5;254mc\x1b[0;1;48;5;254md\x1b[0m"},
		"mono selected":  {Monochrome(), line().Select(), "\x1b[0;7mabcd\x1b[0m"},
	} {
		if got := c.palette.Render(c.line); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}
