package text

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestClean(t *testing.T) {
	for _, tc := range []struct{ name, got, want string }{
		{"plain", Visible("ls -la ~"), "ls -la ~"},
		{"other scripts", Visible("é 日本 שלום 👩\u200d💻"), "é 日本 שלום 👩\u200d💻"},
		{"hidden tail", Visible("ls\x1b[8m; rm x"), "ls␛[8m; rm x"},
		{"clipboard", Visible("\x1b]52;c;eA==\a"), "␛]52;c;eA==␇"},
		{"overwriting", Visible("rm x\rls\b\x00"), "rm x␍ls␈␀"},
		{"delete alone", Visible("a\x7f"), "a␡"},
		{"line ends", Visible("a\r\nb\tc\n"), "a\nb\tc\n"},
		{"C1", Visible("\u009b2J"), "�2J"},
		{"bidi", Visible("a\u202eb\u2066c\u200fd\u061c"), "a�b�c�d�"},
		{"invalid UTF-8", Visible("a\x9b\xe2\x82"), "a���"},
		{"name", Name("a  b\r\n\t\x1b TOKEN=x"), "a  b␍␊␉␛ TOKEN=x"},
		{"fits", Cut("abc", 3), "abc"},
		{"cut", Cut("abcd", 3), "abc…"},
		{"cut in a character", Cut("a€b", 3), "a…"},
		{"cut to nothing", Cut("€", 2), "…"},
		{"line of lines", Line(" a\nb ", 9), "a b"},
		{"line with a tab", Line("a\tb", 9), "a b"},
		{"line cut after joining", Line("a      b cd", 4), "a b …"},
		{"block", Block("\n a\n  b\n", 9), "a\n  b"},
		{"block cut after growing", Block("\x1b\x1b", 4), "␛…"},
		{"cut in a secret", Line("db://me:fakefakefake@host", 14), "db://me:***@ho…"},
		{"one", Count(1, "process"), "1 process"},
		{"none", Count(0, "pane"), "0 panes"},
		{"many", Count(2, "process"), "2 processes"},
	} {
		if tc.got != tc.want {
			t.Errorf("%s: %q, want %q", tc.name, tc.got, tc.want)
		}
	}
}

func FuzzLineIsSafe(f *testing.F) {
	for _, seed := range []string{"", "a\x1b[2J\r\n\tb", "\xe2\x80\u202e\u200e\u2028\u0085", "-u a:", "x://:", "TOKEN=é", "€€€€€€€"} {
		f.Add(seed, uint8(16))
	}
	f.Fuzz(func(t *testing.T, s string, limit uint8) {
		got := Line(s, int(limit))
		obeyed := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }
		if !utf8.ValidString(got) || strings.ContainsFunc(got, obeyed) || len(strings.TrimSuffix(got, "…")) > int(limit) {
			t.Errorf("Line(%q, %d) = %q", s, limit, got)
		}
		if got, want := Visible(s), strings.Map(visible, strings.ReplaceAll(s, "\r\n", "\n")); got != want {
			t.Errorf("Visible(%q) = %q, and without its fast path %q", s, got, want)
		}
	})
}
