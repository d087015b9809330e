package terminal

import (
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
)

// pen is the style that SGR sequences have set so far.
type pen struct {
	board.Style
	concealed bool
}

// take applies a piece of a screen if it is an SGR sequence, and reports whether it was.
func (p *pen) take(piece string) bool {
	if !strings.HasPrefix(piece, "\x1b[") || !strings.HasSuffix(piece, "m") {
		return false
	}
	p.apply(piece[2 : len(piece)-1])
	return true
}

func (p *pen) apply(parameters string) {
	effects := [...]board.Effects{1: board.Bold, 2: board.Dim, 3: board.Italic, 4: board.Underline, 7: board.Reverse, 9: board.Strike}
	for codes := strings.Split(parameters, ";"); len(codes) > 0; {
		first, detail, detailed := strings.Cut(codes[0], ":")
		codes = codes[1:]
		switch code := byteOf(first); {
		case code == 0:
			*p = pen{}
		case code == 8, code == 28:
			p.concealed = code == 8
		case code == 4 && detail == "0":
			p.Effects &^= board.Underline
		case code < 10:
			p.Effects |= effects[code]
		case code == 22:
			p.Effects &^= board.Bold | board.Dim
		case code > 22 && code < 30:
			p.Effects &^= effects[code-20]
		case code == 38, code == 48, code == 58: // the last is the colour of underlines
			var color board.Color
			if detailed {
				color, _ = extendedColor(strings.Split(strings.Replace(detail, "::", ":", 1), ":"))
			} else {
				color, codes = extendedColor(codes)
			}
			p.paint(code, color)
		case code == 39, code == 49:
			p.paint(code, board.Color{})
		case code >= 30 && code < 50:
			p.paint(code, board.Color{Kind: board.IndexedColor, Index: code % 10})
		case code >= 90 && code < 108:
			p.paint(code-60, board.Color{Kind: board.IndexedColor, Index: code%10 + 8})
		}
	}
}

// paint sets the foreground for a code in the thirties, and the background for one in the forties.
func (p *pen) paint(code uint8, color board.Color) {
	switch code / 10 {
	case 3:
		p.Foreground = color
	case 4:
		p.Background = color
	}
}

// extendedColor reads "5;N" or "2;R;G;B".
func extendedColor(codes []string) (color board.Color, rest []string) {
	switch {
	case len(codes) >= 2 && codes[0] == "5":
		return board.Color{Kind: board.IndexedColor, Index: byteOf(codes[1])}, codes[2:]
	case len(codes) >= 4 && codes[0] == "2":
		return board.Color{Kind: board.TrueColor, R: byteOf(codes[1]), G: byteOf(codes[2]), B: byteOf(codes[3])}, codes[4:]
	}
	return board.Color{}, nil
}

func byteOf(number string) uint8 {
	n, _ := strconv.ParseUint(number, 10, 8) // 0 if it is empty, and 255 if too large
	return uint8(n)
}
