package terminal

import (
	"context"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

func (c console) ReadStyled(ctx context.Context) (string, error) {
	if reader, ok := c.host.(styledReader); ok {
		return reader.readStyled(ctx, c.pane)
	}
	return c.Read(ctx)
}

// Backgrounds returns a styled screen as plain text, and for each of its bytes the colour
// behind it. Colours are only good for comparing; the terminal's own is "".
func Backgrounds(screen string) (plain string, behind []string) {
	var (
		out    strings.Builder
		colour string
		state  byte
	)
	for screen != "" {
		piece, width, size, next := ansi.DecodeSequence(screen, state, nil)
		screen, state = screen[size:], next
		switch {
		case strings.HasPrefix(piece, "\x1b[") && strings.HasSuffix(piece, "m"):
			colour = repaint(piece[2:len(piece)-1], colour)
		case width > 0 || piece == "\n" || piece >= "\u0300":
			out.WriteString(piece)
			for range len(piece) {
				behind = append(behind, colour)
			}
		}
	}
	return out.String(), behind
}

// repaint applies the parameters of an SGR sequence to a background colour.
func repaint(parameters, colour string) string {
	for codes := strings.Split(parameters, ";"); len(codes) > 0; {
		code, length := codes[0], 1
		if code == "38" || code == "48" || code == "58" { // 5;N or 2;R;G;B follows
			if length = 3; len(codes) > 1 && codes[1] == "2" {
				length = 5
			}
			length = min(length, len(codes))
		}
		switch {
		case code == "", code == "0", code == "49":
			colour = ""
		case len(code) == 2 && code[0] == '4', len(code) == 3 && code[:2] == "10", strings.HasPrefix(code, "48:"):
			colour = strings.Join(codes[:length], ";")
		}
		codes = codes[length:]
	}
	return colour
}
