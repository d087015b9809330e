package wire

import (
	"fmt"
	"strconv"

	"github.com/charmbracelet/x/ansi"

	"github.com/flocktop/flocktop/internal/board"
)

// Screen is what a pane shows.
type Screen struct {
	Rows [][]Span `json:"rows"`
}

// Span is text in one style. What is left out is the terminal's own.
type Span struct {
	Text       string   `json:"text"`
	Foreground string   `json:"fg,omitempty"`
	Background string   `json:"bg,omitempty"`
	Effects    []string `json:"effects,omitempty"`
}

// FromPreview converts a pane's screen.
func FromPreview(p board.Preview) Screen {
	return Screen{all(p.Rows, func(row *[]board.Stretch) []Span { return all(*row, fromStyledRun) })}
}

func fromStyledRun(run *board.Stretch) Span {
	span := Span{Text: run.Text, Foreground: fromColor(run.Style.Foreground), Background: fromColor(run.Style.Background)}
	for _, e := range []struct {
		effect board.Effects
		name   string
	}{
		{board.Bold, "bold"}, {board.Dim, "dim"}, {board.Italic, "italic"},
		{board.Underline, "underline"}, {board.Reverse, "reverse"}, {board.Strike, "strike"},
	} {
		if run.Style.Effects&e.effect != 0 {
			span.Effects = append(span.Effects, e.name)
		}
	}
	return span
}

func fromColor(c board.Color) string {
	const themeColors = 16 // the rest of the table is the same in every terminal
	switch {
	case c.Kind == board.DefaultColor:
		return ""
	case c.Kind == board.IndexedColor && c.Index < themeColors:
		return strconv.Itoa(int(c.Index))
	case c.Kind == board.IndexedColor:
		r, g, b, _ := ansi.IndexedColor(c.Index).RGBA()
		c.R, c.G, c.B = uint8(r>>8), uint8(g>>8), uint8(b>>8)
	}
	return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
}
