package tui

import (
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/display"
)

// canvas turns frames into text, and renders only the lines that differ from the last frame's.
type canvas struct {
	palette  display.Palette
	lines    []display.Line
	rendered []string
	content  string
}

func (c *canvas) draw(lines []display.Line) {
	changed := len(lines) != len(c.lines)
	if changed {
		c.lines, c.rendered = make([]display.Line, len(lines)), make([]string, len(lines))
	}
	for y, line := range lines {
		if !slices.Equal(line, c.lines[y]) {
			c.lines[y], c.rendered[y], changed = line, c.palette.Render(line), true
		}
	}
	if changed {
		c.content = strings.Join(c.rendered, "\n")
	}
}
