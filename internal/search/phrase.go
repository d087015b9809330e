package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flocktop/flocktop/internal/text"
)

// phrase is what is looked for. Case does not matter, and any blanks match any others.
type phrase struct {
	folded string
	sieve  sieve
}

func newPhrase(typed string) phrase {
	folded := strings.Map(fold, oneLine(typed))
	return phrase{folded, newSieve(folded)}
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// fold gives all the cases of a letter one form. Nothing else becomes ASCII, as the Kelvin sign would, so the sieve can rely on that.
func fold(r rune) rune {
	if folded := unicode.ToLower(unicode.ToUpper(r)); r < utf8.RuneSelf || folded >= utf8.RuneSelf {
		return folded
	}
	return r
}

// How much stands around a match, in bytes.
const before, after = 60, 160

// find returns the first match in a text, with what stands around it.
func (p phrase) find(said string) (snippet [3]string, found bool) {
	said = oneLine(said)
	folded := strings.Map(fold, said)
	at := strings.Index(folded, p.folded)
	if at < 0 {
		return snippet, false
	}
	// Folding keeps the number of characters, but not of bytes.
	start := offsetOf(said, utf8.RuneCountInString(folded[:at]))
	end := start + offsetOf(said[start:], utf8.RuneCountInString(p.folded))
	return [3]string{strings.Clone(lastWords(said[:start])), strings.Clone(said[start:end]), strings.Clone(text.Cut(said[end:], after))}, true
}

func offsetOf(s string, characters int) int {
	for offset := range s {
		if characters--; characters < 0 {
			return offset
		}
	}
	return len(s)
}

func lastWords(s string) string {
	if len(s) <= before {
		return s
	}
	s = s[len(s)-before:]
	if _, words, _ := strings.Cut(s, " "); len(words) > before/2 {
		return "…" + words
	}
	return "…" + strings.ToValidUTF8(s, "")
}
