package terminal

import (
	"context"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/flocktop/flocktop/internal/board"
)

// styledReader is a Host that can read a pane with its colours.
type styledReader interface {
	readStyled(ctx context.Context, pane board.Terminal) (string, error)
}

func (t *tmux) readStyled(ctx context.Context, pane board.Terminal) (string, error) {
	return t.run(ctx, pane.Address, "capture-pane", "-p", "-J", "-e", "-t", pane.Pane)
}

func (c console) ReadTyped(ctx context.Context) (string, error) {
	reader, ok := c.host.(styledReader)
	if !ok {
		return c.Read(ctx)
	}
	screen, err := reader.readStyled(ctx, c.pane)
	return withoutFaint(screen), err
}

// withoutFaint drops a screen's escape sequences and faint words, along with a
// cursor that is drawn on the first of those. Faint lines and frames stay.
func withoutFaint(screen string) string {
	var (
		out         strings.Builder
		pen         pen
		underCursor string // held back until the next character tells whose it is
		state       byte
	)
	for screen != "" {
		piece, width, size, next := ansi.DecodeSequence(screen, state, nil)
		screen, state = screen[size:], next
		isFrame := piece >= "─" && piece <= "╿" || piece == "❯" || piece == "›"
		switch {
		case pen.take(piece):
		case width == 0 && piece != "\n":
		case pen.Effects&board.Dim != 0 && piece != "\n" && !isFrame:
			underCursor = ""
		case pen.Effects&board.Reverse != 0:
			out.WriteString(underCursor)
			underCursor = piece
		default:
			out.WriteString(underCursor + piece)
			underCursor = ""
		}
	}
	return out.String() + underCursor
}
