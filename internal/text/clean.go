// Package text makes untrusted text safe to show: control characters become
// visible, and secrets are masked.
package text

import (
	"strings"
	"unicode/utf8"
)

// Line returns s as one safe line of at most limit bytes, plus a mark if it was cut.
func Line(s string, limit int) string {
	if s = Block(s, limit+lookahead); strings.ContainsAny(s, "\n\t") || strings.Contains(s, "  ") {
		s = strings.Join(strings.Fields(s), " ")
	}
	return Cut(s, limit)
}

// Block returns s as safe lines of at most limit bytes in all, plus a mark if it was cut.
func Block(s string, limit int) string {
	return Cut(strings.TrimSpace(Visible(Mask(Cut(s, limit+lookahead)))), limit)
}

// lookahead is how far past a cut we mask, so that the cut cannot hide the end
// of a secret's pattern and leave its start on show.
const lookahead = 512

// Cut shortens s to limit bytes, between characters, and marks the cut.
func Cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

// Name returns a path or an id with nothing changed but its control characters.
func Name(s string) string {
	return Visible(strings.ReplaceAll(strings.ReplaceAll(s, "\n", "␊"), "\t", "␉"))
}

// Visible replaces every character that a terminal would obey, except newline
// and tab. Nothing is dropped: a command that hides its tail in an escape
// sequence must be seen whole by the person who approves it.
func Visible(s string) string {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return strings.Map(visible, strings.ReplaceAll(s, "\r\n", "\n"))
		}
	}
	return s
}

func visible(r rune) rune {
	switch {
	case r == '\n', r == '\t':
		return r
	case r < ' ':
		return '␀' + r // the Control Pictures block is in ASCII order
	case r == 0x7f:
		return '␡'
	case r >= 0x80 && r <= 0x9f, // C1 controls
		r == 0x061c, r == 0x200e, r == 0x200f, // direction marks
		r >= 0x2028 && r <= 0x202e, // line separators, direction overrides
		r >= 0x2066 && r <= 0x2069: // direction isolates
		return utf8.RuneError
	}
	return r
}
