package display

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestASCIIKeepsTheWidth(t *testing.T) {
	if utf8.RuneCountInString(drawn) != len(standIns) {
		t.Fatal("drawn and standIns differ in length")
	}
	for text, want := range map[string]string{"◆ café — “x”": `! cafe - "x"`, "設定a🚀": "????a??", "e\u0301\u200b.": "e."} {
		if got := ASCII(text); got != want || len(got) != Width(text) {
			t.Errorf("ASCII(%q) = %q, want %q in %d cells", text, got, want, Width(text))
		}
	}
}

func TestOwnColors(t *testing.T) {
	theme := Theme{Name: "colorblind", Colors: map[string]string{"danger": "Bold #ff8000 on bright-blue", "selection": "17"}}
	palette := theme.Palette(LightBackground)
	if got, want := palette.Render(Text(Danger, "x").Select()), "\x1b[0;1;38;2;255;128;0;104;48;5;17mx\x1b[0m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if theme.Name = MonoTheme; theme.Palette(DarkBackground) != Monochrome() {
		t.Error("the monochrome theme took a colour")
	}
	for _, c := range [][3]string{
		{"dangr", "red", "not one of the roles: plain,"}, {"danger", "pink", `"pink" is not a colour`}, {"danger", "256", "not a colour"},
		{"danger", "#fff", "not a colour"}, {"danger", "", "missing"}, {"danger", "red on", "missing"}, {"danger", "red blue", "two colours"},
		{"danger", "0m\x1b[2J", "not a colour"},
	} {
		if err := CheckColor(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s = %q: %v", c[0], c[1], err)
		}
	}
}
