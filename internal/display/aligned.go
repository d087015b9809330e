package display

import (
	"slices"
)

// aligned sets rows of cells in columns. Those named are aligned to the right, and one that is empty throughout takes no room.
func aligned(rows [][]Line, right ...int) []Line {
	var widths []int
	for _, row := range rows {
		for c, cell := range row {
			if c == len(widths) {
				widths = append(widths, 0)
			}
			widths[c] = max(widths[c], cell.Width())
		}
	}
	lines := make([]Line, len(rows))
	for i, row := range rows {
		owed := 0 // spaces before the next text, so that none trail the line
		for c, cell := range row {
			before, after := 0, widths[c]-cell.Width()
			if slices.Contains(right, c) {
				before, after = after, 0
			}
			if owed += before; len(cell) > 0 {
				lines[i], owed = lines[i].Space(owed).Join(cell), 0
			}
			if widths[c] > 0 {
				owed += after + 2
			}
		}
	}
	return lines
}
