package config

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
)

// TOML returns the settings as a file that can be saved and edited.
func (c *Config) TOML(choices Choices) string {
	var out strings.Builder
	fmt.Fprintf(&out, "[board]\n# %s\nsort = %q\n# %s\ntheme = %q\n# false leaves the mouse to the terminal, for selecting text\nmouse = %t\n",
		strings.Join(choices.Sorts, ", "), c.Board.Sort, strings.Join(choices.Themes, ", "), c.Board.Theme, c.Board.Mouse)
	for _, s := range c.sections() {
		table, _ := toml.Marshal(map[string]section{s.name: s.section}) // plain values, which a test prints
		fmt.Fprintf(&out, "\n%s", table)
	}
	return c.languageTOML() + out.String() + c.colorsTOML() + c.agentsTOML(choices) + c.hostsTOML() + c.pricesTOML()
}

// quote writes a TOML string. Go's own quoting has escapes, such as \a, that TOML lacks.
func quote(s string) string {
	var out strings.Builder
	for _, r := range s {
		switch {
		case r == '"', r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, `\U%08X`, r)
		}
	}
	return `"` + out.String() + `"`
}
