package text

import "strings"

// endsBetweenWords reports whether a shell word can begin after s, also within a quoted command line.
func endsBetweenWords(s string) bool {
	return s == "" || strings.IndexByte(" \t\n\"'`([", s[len(s)-1]) >= 0
}

// commandFollows reports whether s ends with a whole assignment.
// The shell runs the next word, whatever flag or header the last one seems to end in.
func commandFollows(s string) bool {
	const longestLine = 64 << 10 // bounds the time for a text with many secrets
	s = s[max(0, len(s)-longestLine):]
	s = strings.TrimRight(s[strings.LastIndexByte(s, '\n')+1:], `"'`)
	var (
		last   string
		begins int
		quote  byte
	)
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"', c == '\'':
			quote = c
		case strings.IndexByte(" \t;&|(", c) >= 0:
			if i > begins {
				last = s[begins:i]
			}
			begins = i + 1
		}
	}
	if begins < len(s) {
		return false
	}
	name, _, assigns := strings.Cut(last, "=")
	return assigns && isVariable(name)
}

func isVariable(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r == '-' || r > 'z' || !inWord(byte(r)) })
}
