package display

import "strings"

// WrapAtCursor wraps text that is being edited, given what is before and after
// the cursor, and returns the line that the cursor is on.
func WrapAtCursor(before, after string, width int) (lines []Line, cursorLine int) {
	before, after = strings.ReplaceAll(before, "\t", "    "), strings.ReplaceAll(after, "\t", "    ")
	cursor := len(before)
	for paragraph := range strings.SplitSeq(before+after, "\n") {
		// A space stands for the newline, and a cell is kept for the space at a break: the cursor may be on either.
		for rest := paragraph + " "; rest != ""; {
			_, tail := breakLine(rest, max(width-1, 1))
			piece := rest[:len(rest)-len(tail)]
			line := Text(Plain, piece)
			if cursor >= 0 && cursor < len(piece) {
				size, _ := firstCharacter(piece[cursor:])
				line = Text(Plain, piece[:cursor]).Add(Badge, piece[cursor:cursor+size]).Add(Plain, piece[cursor+size:])
				cursorLine = len(lines)
			}
			lines, cursor, rest = append(lines, line), cursor-len(piece), tail
		}
	}
	return lines, cursorLine
}
