package tui

import (
	"fmt"
	"strings"

	"github.com/flocktop/flocktop/internal/display"
)

// Themes lists the themes. The first is the default.
func Themes() []string { return []string{"auto", "light", "dark"} }

// setTheme takes the user's choice. With "auto" the board is dark until the terminal says otherwise.
func (m *model) setTheme(theme string, color bool) error {
	palette := display.Dark()
	switch theme {
	case "", "auto":
		m.followsBackground = color
	case "light":
		palette = display.Light()
	case "dark":
	default:
		return fmt.Errorf("unknown theme %q: use auto, light or dark", theme)
	}
	if !color {
		palette = display.Monochrome()
	}
	m.canvas = canvas{palette: palette}
	return nil
}

func (m *model) setBackground(dark bool) {
	if !m.followsBackground {
		return
	}
	m.canvas = canvas{palette: display.Light()}
	if dark {
		m.canvas = canvas{palette: display.Dark()}
	}
}

// guessBackground reads COLORFGBG ("0;15"), for terminals that do not answer when asked.
func (m *model) guessBackground(colors string) {
	if strings.HasSuffix(colors, ";15") || strings.HasSuffix(colors, ";7") {
		m.setBackground(false)
	}
}
