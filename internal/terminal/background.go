package terminal

import (
	"context"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/flocktop/flocktop/internal/board"
)

func (c console) ReadStyled(ctx context.Context) (string, error) {
	if reader, ok := c.host.(styledReader); ok {
		return reader.readStyled(ctx, c.pane)
	}
	return c.Read(ctx)
}

// Backgrounds returns a styled screen as plain text, and for each of its bytes the colour
// behind it.
func Backgrounds(screen string) (plain string, behind []board.Color) {
	var (
		out   strings.Builder
		pen   pen
		state byte
	)
	for screen != "" {
		piece, width, size, next := ansi.DecodeSequence(screen, state, nil)
		screen, state = screen[size:], next
		switch {
		case pen.take(piece):
		case width > 0 || piece == "\n" || piece >= "\u0300":
			out.WriteString(piece)
			for range len(piece) {
				behind = append(behind, pen.Background)
			}
		}
	}
	return out.String(), behind
}
