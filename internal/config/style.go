package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/lang"
)

// checkStyle returns the first key of the language or the colours whose value is not allowed.
func (c *Config) checkStyle(choices Choices) (key []string, err error) {
	if err := lang.Check(c.Language); err != nil {
		return []string{"language"}, err
	}
	for _, role := range slices.Sorted(maps.Keys(c.Colors)) {
		if err := choices.CheckColor(role, c.Colors[role]); err != nil {
			return []string{"colors", role}, err
		}
	}
	return nil, nil
}

func (c *Config) languageTOML() string {
	return fmt.Sprintf("# auto follows the locale; or en, zh-Hant, zh-Hans, ko\nlanguage = %s\n\n", quote(c.Language))
}

func (c *Config) colorsTOML() string {
	if len(c.Colors) == 0 {
		return "\n# Your own colour for a role, over the theme's.\n# [colors]\n# attention = \"bold #ff8700\"\n"
	}
	var out strings.Builder
	out.WriteString("\n[colors]\n")
	for _, role := range slices.Sorted(maps.Keys(c.Colors)) {
		fmt.Fprintf(&out, "%s = %s\n", role, quote(c.Colors[role]))
	}
	return out.String()
}
