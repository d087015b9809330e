package tail

// keptString is how much of each string survives in a line longer than MaxLine.
const keptString = 16 << 10

// shortener copies a line of JSON piece by piece and cuts its long strings, so
// that the ids and counts around a huge image or tool result can still be read.
type shortener struct {
	line     []byte
	inString bool
	length   int  // of the current string so far
	escape   int  // bytes left in the current escape; -1 just after the backslash
	dropping bool // the rest of the current string
}

// add takes the next piece of the line. A nil shortener starts a new line.
func (s *shortener) add(piece []byte) *shortener {
	if s == nil {
		s = new(shortener)
	}
	for _, b := range piece {
		if s.keeps(b) && len(s.line) < MaxLine {
			s.line = append(s.line, b)
		}
	}
	return s
}

func (s *shortener) keeps(b byte) bool {
	switch {
	case !s.inString:
		s.inString, s.length, s.dropping = b == '"', 0, false
		return true
	case s.escape < 0 && b == 'u':
		s.escape = 4
	case s.escape < 0:
		s.escape = 0
	case s.escape > 0:
		s.escape--
	case b == '"':
		s.inString = false
		return true
	default:
		// Cut only between characters, and never inside an escape.
		s.dropping = s.dropping || s.length >= keptString && b&0xC0 != 0x80
		if b == '\\' {
			s.escape = -1
		}
	}
	s.length++
	return !s.dropping
}
