package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/display"
)

// setTheme takes the user's choice. With "auto" the board is dark until the terminal says otherwise.
func (m *model) setTheme(theme display.Theme, color bool) error {
	if theme.Name != "" && !slices.Contains(display.Themes(), theme.Name) {
		return fmt.Errorf("unknown theme %q: use one of %s", theme.Name, strings.Join(display.Themes(), ", "))
	}
	if !color {
		theme.Name = display.MonoTheme
	}
	m.followsBackground = theme.Name != display.MonoTheme && theme.Background() == display.AnyBackground
	m.canvas = canvas{palette: theme.Palette(display.DarkBackground)}
	return nil
}

func (m *model) setBackground(dark bool) {
	if !m.followsBackground {
		return
	}
	background := display.LightBackground
	if dark {
		background = display.DarkBackground
	}
	m.canvas = canvas{palette: m.options.Theme.Palette(background)}
}

// guessBackground reads COLORFGBG ("0;15"), for terminals that do not answer when asked.
func (m *model) guessBackground(colors string) {
	if strings.HasSuffix(colors, ";15") || strings.HasSuffix(colors, ";7") {
		m.setBackground(false)
	}
}
