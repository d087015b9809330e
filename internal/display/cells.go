package display

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const ellipsis = "…"

// Width is the number of terminal cells that s takes.
func Width(s string) int {
	_, cells := prefix(s, 2*len(s)) // no character is wider than two cells a byte
	return cells
}

// prefix returns the longest run of whole characters at the start of s that fits in limit cells.
func prefix(s string, limit int) (head string, cells int) {
	end := 0
	for end < len(s) {
		size, width := 1, 1
		if s[end] >= utf8.RuneSelf || end+1 < len(s) && s[end+1] >= utf8.RuneSelf {
			size, width = firstCharacter(s[end:])
		}
		if cells+width > limit {
			break
		}
		end, cells = end+size, cells+width
	}
	return s[:end], cells
}

// firstCharacter measures a grapheme cluster. Some terminals measure the whole
// and others add up its code points; the larger answer overflows in neither.
func firstCharacter(s string) (size, cells int) {
	cluster, cells := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	if utf8.RuneCountInString(cluster) > 1 {
		cells = max(cells, ansi.StringWidthWc(cluster))
	}
	return len(cluster), cells
}

// cellText prepares text for a table: one line, and each composed emoji reduced
// to its base, since terminals disagree about the width of the composed form.
func cellText(s string) string {
	if strings.ContainsAny(s, "\n\t") {
		s = strings.Join(strings.Fields(s), " ")
	}
	if !strings.ContainsFunc(s, composesEmoji) {
		return s
	}
	var out strings.Builder
	for s != "" {
		size, _ := firstCharacter(s)
		base, _ := utf8.DecodeRuneInString(s)
		if strings.ContainsFunc(s[:size], composesEmoji) && !unicode.IsLetter(base) {
			out.WriteRune(base)
		} else {
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

func composesEmoji(r rune) bool {
	const joiner, emojiStyle, lightestSkin, darkestSkin = 0x200d, 0xfe0f, 0x1f3fb, 0x1f3ff
	return r == joiner || r == emojiStyle || r >= lightestSkin && r <= darkestSkin
}

// Wrap breaks text into lines of at most width cells, at a space where there is
// one. Only the space at a break is dropped. A width of 0 breaks at newlines only.
func Wrap(role Role, text string, width int) []Line {
	var lines []Line
	for rest := range strings.SplitSeq(strings.ReplaceAll(text, "\t", "    "), "\n") {
		for width > 0 {
			head, tail := breakLine(rest, width)
			if tail == "" {
				rest = head
				break
			}
			lines, rest = append(lines, Text(role, head)), tail
		}
		lines = append(lines, Text(role, rest))
	}
	return lines
}

func breakLine(s string, width int) (head, tail string) {
	head, _ = prefix(s, width)
	switch {
	case len(head) == len(s):
		return s, ""
	case head == "": // a character that is wider than the line
		size, _ := firstCharacter(s)
		return s[:size], s[size:]
	}
	// An early space would leave most of the line empty before a long path or CJK text.
	if space := strings.LastIndexByte(s[:len(head)+1], ' '); space > len(head)/3 {
		return s[:space], s[space+1:]
	}
	return head, s[len(head):]
}

// wrapKnown is Wrap, but gives no line for no text.
func wrapKnown(role Role, text string, width int) []Line {
	if text == "" {
		return nil
	}
	return Wrap(role, text, width)
}
