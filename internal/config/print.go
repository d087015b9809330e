package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// TOML returns the settings as a file that can be saved and edited.
func (c *Config) TOML(choices Choices) string {
	var out strings.Builder
	fmt.Fprintf(&out, "[board]\n# %s\nsort = %q\n# %s\ntheme = %q\n# false leaves the mouse to the terminal, for selecting text\nmouse = %t\n",
		strings.Join(choices.Sorts, ", "), c.Board.Sort, strings.Join(choices.Themes, ", "), c.Board.Theme, c.Board.Mouse)
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		var homes []string
		for _, folder := range c.Agents[name].Homes {
			homes = append(homes, strconv.Quote(folder))
		}
		fmt.Fprintf(&out, "\n[agents.%s]\n# more home folders; those of running sessions are found by themselves\nhomes = [%s]\n",
			name, strings.Join(homes, ", "))
	}
	return out.String()
}
