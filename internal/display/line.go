// Package display turns a board into lines of styled text, measured in terminal
// cells. The live board and the printed commands both draw from it.
package display

import (
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
)

// Span is a run of text in one style.
type Span struct {
	text     string
	cells    int
	role     Role
	selected bool
	style    board.Style // in place of the role, for text from a pane's screen
}

// Line is one row of styled text. Add and Join may reuse its storage, as append does.
type Line []Span

// Text returns a line of text in one role.
func Text(role Role, text string) Line { return Line(nil).Add(role, text) }

// Add appends text.
func (l Line) Add(role Role, text string) Line {
	if text == "" {
		return l
	}
	return append(l, Span{text: text, cells: Width(text), role: role})
}

// Repeat appends n copies of a character that is one cell wide.
func (l Line) Repeat(role Role, character string, n int) Line {
	if n <= 0 {
		return l
	}
	return append(l, Span{text: strings.Repeat(character, n), cells: n, role: role})
}

// Space appends n spaces.
func (l Line) Space(n int) Line { return l.Repeat(Plain, " ", n) }

// Join appends another line.
func (l Line) Join(other Line) Line { return append(l, other...) }

// Then appends another line, after a separator if both have text.
func (l Line) Then(separator string, other Line) Line {
	if len(l) > 0 && len(other) > 0 {
		l = l.Add(Faint, separator)
	}
	return l.Join(other)
}

// Width is the number of cells that the line takes.
func (l Line) Width() int {
	cells := 0
	for i := range l {
		cells += l[i].cells
	}
	return cells
}

// Cut shortens the line to at most width cells, between characters, and marks the cut.
func (l Line) Cut(width int) Line {
	if l.Width() <= width {
		return l
	}
	if width <= 0 {
		return nil
	}
	room, last := width-1, 0
	for l[last].cells <= room {
		room -= l[last].cells
		last++
	}
	cut := slices.Clone(l[:last+1])
	head, cells := prefix(cut[last].text, room)
	cut[last].text, cut[last].cells = head+ellipsis, cells+1
	return cut
}

// AddFitted appends another line, cut or padded to exactly width cells.
func (l Line) AddFitted(other Line, width int) Line {
	other = other.Cut(width)
	return l.Join(other).Space(width - other.Width())
}

// Spread puts left and right at the two ends of width cells, and cuts left to make room.
func Spread(left, right Line, width int) Line {
	right = right.Cut(width)
	return Line(nil).AddFitted(left, width-right.Width()).Join(right)
}

// Select marks the line, in place, as the one under the cursor.
func (l Line) Select() Line {
	for i := range l {
		l[i].selected = true
	}
	return l
}

// String is the line's text without its styles.
func (l Line) String() string {
	var out strings.Builder
	for i := range l {
		out.WriteString(l[i].text)
	}
	return out.String()
}

// Hang puts lead before the first line, and as much space before the others.
func Hang(lead Line, lines []Line) []Line {
	for i := range lines {
		if i == 0 {
			lines[i] = slices.Concat(lead, lines[i])
		} else {
			lines[i] = Line(nil).Space(lead.Width()).Join(lines[i])
		}
	}
	return lines
}

// WrapAfter wraps text into the room that lead leaves of width, and hangs it from lead.
func WrapAfter(lead Line, role Role, text string, width int) []Line {
	return Hang(lead, Wrap(role, text, narrower(width, lead.Width())))
}

// narrower takes cells from a width, where 0 stands for no limit.
func narrower(width, cells int) int {
	if width == 0 {
		return 0
	}
	return max(width-cells, 1)
}

// Stack joins the blocks that have any lines, with a blank line between them.
func Stack(blocks ...[]Line) []Line {
	var lines []Line
	for _, block := range blocks {
		if len(lines) > 0 && len(block) > 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, block...)
	}
	return lines
}

// SideBySide sets right beside left, which gets width cells, with a rule between them.
func SideBySide(left, right []Line, width int) []Line {
	lines := make([]Line, max(len(left), len(right)))
	rule := Text(Rule, SideRule)
	for i := range lines {
		l, r := At(left, i), At(right, i)
		lines[i] = make(Line, 0, len(l)+len(r)+2).AddFitted(l, width).Join(rule).Join(r)
	}
	return lines
}

// SideRule is what SideBySide draws between its two sides.
const SideRule = "  │  "

// At returns lines[i], or an empty line past the end.
func At(lines []Line, i int) Line {
	if i < len(lines) {
		return lines[i]
	}
	return nil
}

// Slot stands in a message for the Line that Around puts there.
const Slot = "\x00"

// Around sets a line, with its own roles, in the Slot of a message.
func Around(role Role, message string, inner Line) Line {
	before, after, _ := strings.Cut(message, Slot)
	return Text(role, before).Join(inner).Add(role, after)
}
