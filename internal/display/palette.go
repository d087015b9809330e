package display

import (
	"strings"

	"github.com/flocktop/flocktop/internal/board"
)

// Role is what a piece of text means. A Palette decides how that looks.
type Role uint8

// The roles.
const (
	Plain     Role = iota
	Strong         // titles
	Muted          // secondary text
	Faint          // labels and placeholders
	Rule           // borders and the empty part of a meter
	Accent         // keys, the active tab and the cursor
	Place          // projects and ports
	Attention      // it needs the user
	Caution        // worth a look
	Danger         // failures
	Busy           // work under way
	Fresh          // a result that the user has not seen
	Alarm          // the badge that counts the waits
	Badge          // a label that must not be missed
	roleCount
)

// Palette holds the SGR parameters of each role. The zero Palette writes no escape codes.
//
// Colours come from the table of 256, which tmux and nearly every terminal show unchanged.
type Palette struct {
	roles    [roleCount]string
	selected string
	// uniformSelection drops the roles in a selected line: in reverse video they would look like stripes.
	uniformSelection bool
	ascii            bool
}

// Dark is the palette for a dark background.
func Dark() Palette {
	return Palette{selected: "48;5;236", roles: [roleCount]string{
		Strong: "1", Muted: "38;5;250", Faint: "38;5;245", Rule: "38;5;240",
		Accent: "1;38;5;111", Place: "38;5;146", Attention: "1;38;5;215", Caution: "38;5;222",
		Danger: "38;5;210", Busy: "38;5;114", Fresh: "38;5;81",
		Alarm: "1;38;5;16;48;5;215", Badge: "1;38;5;16;48;5;147",
	}}
}

// Light is the palette for a light background.
func Light() Palette {
	return Palette{selected: "48;5;254", roles: [roleCount]string{
		Strong: "1", Muted: "38;5;239", Faint: "38;5;243", Rule: "38;5;249",
		Accent: "1;38;5;26", Place: "38;5;60", Attention: "1;38;5;166", Caution: "38;5;130",
		Danger: "38;5;160", Busy: "38;5;28", Fresh: "38;5;25",
		Alarm: "1;38;5;231;48;5;166", Badge: "1;38;5;231;48;5;61",
	}}
}

// Monochrome is the palette for NO_COLOR: weight and reverse video only.
func Monochrome() Palette {
	return Palette{selected: "7", uniformSelection: true, roles: [roleCount]string{
		Strong: "1", Rule: "2", Accent: "1", Attention: "1", Danger: "1", Alarm: "1;7", Badge: "7",
	}}
}

// midtones reads on both backgrounds, for output that cannot ask which it has.
func midtones() Palette {
	return Palette{roles: [roleCount]string{
		Strong: "1", Faint: "38;5;244", Rule: "38;5;244",
		Accent: "1;38;5;32", Place: "38;5;67", Attention: "1;38;5;166", Caution: "38;5;166",
		Danger: "38;5;167", Busy: "38;5;29", Fresh: "38;5;32", Alarm: "1;7", Badge: "7",
	}}
}

// Render returns the line with its escape codes, and leaves no style open.
func (p *Palette) Render(l Line) string {
	const escapeBytes = 12 // a guess at a span's share, to allocate once
	size := 0
	for i := range l {
		size += len(l[i].text) + escapeBytes
	}
	var out strings.Builder
	out.Grow(size)
	var current pen
	for i := range l {
		if next := p.pen(&l[i]); next != current {
			next.write(&out)
			current = next
		}
		if p.ascii {
			out.WriteString(ASCII(l[i].text))
		} else {
			out.WriteString(l[i].text)
		}
	}
	if current != (pen{}) {
		pen{}.write(&out)
	}
	return out.String()
}

type pen struct{ role, selection string }

func (p *Palette) pen(s *Span) pen {
	switch {
	case s.style != board.Style{}:
		return pen{role: parametersOf(s.style)}
	case !s.selected:
		return pen{role: p.roles[s.role]}
	case p.uniformSelection:
		return pen{selection: p.selected}
	}
	return pen{p.roles[s.role], p.selected}
}

func (p pen) write(out *strings.Builder) {
	out.WriteString("\x1b[0")
	for _, parameters := range [...]string{p.role, p.selection} {
		if parameters != "" {
			out.WriteByte(';')
			out.WriteString(parameters)
		}
	}
	out.WriteByte('m')
}
