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
		out            strings.Builder
		faint, reverse bool
		underCursor    string // held back until the next character tells whose it is
		state          byte
	)
	for screen != "" {
		piece, width, size, next := ansi.DecodeSequence(screen, state, nil)
		screen, state = screen[size:], next
		isFrame := piece >= "─" && piece <= "╿" || piece == "❯" || piece == "›"
		switch {
		case strings.HasPrefix(piece, "\x1b[") && strings.HasSuffix(piece, "m"):
			faint, reverse = restyle(piece[2:len(piece)-1], faint, reverse)
		case width == 0 && piece != "\n":
		case faint && piece != "\n" && !isFrame:
			underCursor = ""
		case reverse:
			out.WriteString(underCursor)
			underCursor = piece
		default:
			out.WriteString(underCursor + piece)
			underCursor = ""
		}
	}
	return out.String() + underCursor
}

// restyle applies the parameters of an SGR sequence.
func restyle(parameters string, faint, reverse bool) (bool, bool) {
	codes := strings.Split(parameters, ";")
	for i := 0; i < len(codes); i++ {
		switch codes[i] {
		case "", "0":
			faint, reverse = false, false
		case "2", "22":
			faint = codes[i] == "2"
		case "7", "27":
			reverse = codes[i] == "7"
		case "38", "48", "58": // a colour follows: 5;N or 2;R;G;B
			if i += 2; i < len(codes) && codes[i-1] == "2" {
				i += 2
			}
		}
	}
	return faint, reverse
}
