package config

import (
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/display"
)

// FuzzLoad holds that any file is either refused by name, or can be printed and loaded again to the same effect.
func FuzzLoad(f *testing.F) {
	choices := choices
	choices.CheckColor = display.CheckColor
	defaults := Defaults(choices)
	for _, seed := range []string{
		defaults.TOML(choices), "[colors]\nwaiting = 'bold #ff0000 on 12'\n", "[agents.claude]\nhomes = ['~/a']\n[agents.mine]\nnames = ['mine']\n",
		"[[prices]]\nmodel = 'm'\ninput = 1.5\noutput = 2\n", "board = {sort = 'x'}\n", "\xff\xfea\x00=\x001\x00",
	} {
		f.Add(seed)
	}
	home := f.TempDir()
	f.Fuzz(func(t *testing.T, content string) {
		read := func(content string) (Config, error) {
			return newDocument("config.toml", []byte(content)).load(home, choices)
		}
		c, err := read(content)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "config.toml: ") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		printed := c.TOML(choices)
		if strings.Contains(printed, "***") {
			return // a secret is not printed
		}
		if again, err := read(printed); err != nil || again.TOML(choices) != printed {
			t.Errorf("%q is printed as:\n%s\nwhich loads as (%v):\n%s", content, printed, err, again.TOML(choices))
		}
	})
}
