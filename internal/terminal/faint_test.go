package terminal

import "testing"

func TestWithoutFaint(t *testing.T) {
	for screen, want := range map[string]string{
		"\x1b[1m›\x1b[0m \x1b[2mAsk anything\x1b[0m\n":     "› \n",
		"❯ \x1b[7mr\x1b[0;2mun the tests\x1b[0m\n":         "❯ \n",
		"❯ \x1b[7mr\x1b[27mun the tests\n":                 "❯ run the tests\n",
		"❯ \x1b[7mx\x1b[0m":                                "❯ x",
		"\x1b[2m───\n\x1b[22m\x1b[38;2;2;2;2m日本\x1b[39m\n": "───\n日本\n",
		"\x1b[38;5;2mgreen":                                "green",
	} {
		if got := withoutFaint(screen); got != want {
			t.Errorf("%q gives %q, want %q", screen, got, want)
		}
	}
}
