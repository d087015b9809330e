package terminal

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/text"
)

// styledLine is text with the style of each of its bytes.
type styledLine struct {
	text   string
	styles []board.Style
}

// previewOf turns captured lines, which may be longer than the pane is wide, into its rows.
func previewOf(capture string, width, height int) (preview board.Preview) {
	lines := decodeScreen(capture)
	plain := make([]string, len(lines))
	for i := range lines {
		plain[i] = lines[i].text
	}
	masked := strings.Split(text.Mask(strings.Join(plain, "\n")), "\n")
	for i, left := len(lines)-1, height; i >= 0 && left > 0; i-- {
		rows := lines[i].rows(width)
		if left -= len(rows); masked[i] != plain[i] {
			rows = lines[i].reworded(masked[i]).rows(width)
		}
		preview.Rows = append(rows, preview.Rows...)
	}
	preview.Rows = preview.Rows[max(len(preview.Rows)-height, 0):]
	for len(preview.Rows) > 0 && len(preview.Rows[len(preview.Rows)-1]) == 0 {
		preview.Rows = preview.Rows[:len(preview.Rows)-1]
	}
	return preview
}

// decodeScreen keeps the text and its styles, and drops every other sequence.
func decodeScreen(capture string) (lines []styledLine) {
	const tabStop = 8
	var (
		pen     pen
		line    strings.Builder
		styles  []board.Style
		column  int
		drawing bool // letters stand for the lines of boxes
		state   byte
	)
	for capture != "" {
		piece, width, size, next := ansi.DecodeSequence(capture, state, nil)
		capture, state = capture[size:], next
		switch {
		case piece == "\n":
			lines, styles, column = append(lines, styledLine{line.String(), styles}), nil, 0
			line.Reset()
			continue
		case piece == "\x0e", piece == "\x0f":
			drawing = piece == "\x0e"
			continue
		case pen.take(piece):
			continue
		case piece == "\t":
			width = tabStop - column%tabStop
			piece = strings.Repeat(" ", width)
		case width == 0 && (piece == "" || piece[0] < 0xc2): // a control or a sequence, not a combining mark
			continue
		case pen.concealed:
			piece = strings.Repeat(" ", width)
		case drawing:
			piece = boxLine(piece)
		}
		piece = text.Visible(piece)
		line.WriteString(piece)
		for range len(piece) {
			styles = append(styles, pen.Style)
		}
		column += width
	}
	return lines
}

// boxLine translates a letter of the DEC line-drawing set.
func boxLine(letter string) string {
	if at := strings.Index("jklmnqtuvwx", letter); at >= 0 {
		return string([]rune("┘┐┌└┼─├┤┴┬│")[at])
	}
	return letter
}

// reworded has other text, which keeps the styles of the start and the end that it shares.
func (l styledLine) reworded(other string) styledLine {
	shorter, head, tail := min(len(l.text), len(other)), 0, 0
	for head < shorter && l.text[head] == other[head] {
		head++
	}
	for head+tail < shorter && l.text[len(l.text)-1-tail] == other[len(other)-1-tail] {
		tail++
	}
	return styledLine{other, slices.Concat(l.styles[:head], make([]board.Style, len(other)-head-tail), l.styles[len(l.text)-tail:])}
}

// rows wraps the line as the terminal did, less the blanks at its end.
func (l styledLine) rows(width int) [][]board.Stretch {
	end := len(l.text)
	for end > 0 && l.text[end-1] == ' ' && l.styles[end-1].Background == (board.Color{}) && l.styles[end-1].Effects&board.Reverse == 0 {
		end--
	}
	rows := [][]board.Stretch{nil}
	for at, start, column := 0, 0, 0; at < end; {
		character, cells := ansi.FirstGraphemeCluster(l.text[at:end], ansi.GraphemeWidth)
		if column += cells; column > width && column > cells {
			rows, column = append(rows, nil), cells
		}
		row := &rows[len(rows)-1]
		if len(*row) == 0 || (*row)[len(*row)-1].Style != l.styles[at] {
			*row, start = append(*row, board.Stretch{Style: l.styles[at]}), at
		}
		at += len(character)
		(*row)[len(*row)-1].Text = l.text[start:at]
	}
	return rows
}
