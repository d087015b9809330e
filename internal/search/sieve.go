package search

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// sieve refuses most lines of JSON without decoding them, and never one that holds the phrase.
// A line passes if it has each clue, in one of the ways that the clue can be written.
type sieve [][]needle

// needle is some bytes, whose ASCII letters are in lower case and match either case.
type needle struct {
	bytes []byte
	rare  int // the index of the byte that is looked for first
}

// maxClues bounds the passes over a line that has them all.
const maxClues = 4

func newSieve(folded string) (s sieve) {
	// JSON writers leave these alone. Some escape any of the others.
	plain := func(r rune) bool {
		return r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || strings.ContainsRune("_-.,:", r)
	}
	words := strings.FieldsFunc(folded, func(r rune) bool { return !plain(r) })
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var others []rune
	for _, r := range folded {
		// The pictures of control characters, and the mark of a cut, are ours.
		if r >= utf8.RuneSelf && !slices.Contains(others, r) && r != utf8.RuneError && r != '…' && (r < '␀' || r > '␡') {
			others = append(others, r)
		}
	}
	for _, r := range others[:min(len(others), maxClues)] {
		s = append(s, spellings(r))
	}
	for _, word := range words[:min(len(words), maxClues)] {
		s = append(s, []needle{newNeedle(word)})
	}
	return s
}

// spellings returns each case of a character, as it is and as an escape.
func spellings(r rune) (needles []needle) {
	cases := []rune{r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		cases = append(cases, other)
	}
	for _, c := range cases {
		unit := c
		if _, low := utf16.EncodeRune(c); low != unicode.ReplacementChar {
			unit = low
		}
		needles = append(needles, needle{bytes: []byte(string(c)), rare: utf8.RuneLen(c) - 1}, newNeedle(fmt.Sprintf("u%04x", unit)))
	}
	return needles
}

func newNeedle(word string) needle {
	const commonFirst = "etaoinsrlc,:d.u_pm0-h1f2g3456789bywvkxjqz"
	n := needle{bytes: []byte(word)}
	for i := range word {
		if strings.IndexByte(commonFirst, word[i]) > strings.IndexByte(commonFirst, word[n.rare]) {
			n.rare = i
		}
	}
	return n
}

func (s sieve) passes(line []byte) bool {
	for _, clue := range s {
		if !slices.ContainsFunc(clue, func(n needle) bool { return n.in(line) }) {
			return false
		}
	}
	return true
}

func (n needle) in(line []byte) bool {
	b := n.bytes[n.rare]
	return n.around(line, b) || b >= 'a' && b <= 'z' && n.around(line, b-'a'+'A')
}

// around tries each place where the line has this form of the rare byte.
func (n needle) around(line []byte, b byte) bool {
	for at := n.rare; at < len(line); at++ {
		next := bytes.IndexByte(line[at:], b)
		if at += next; next < 0 {
			return false
		}
		if n.begins(line[at-n.rare:]) {
			return true
		}
	}
	return false
}

func (n needle) begins(line []byte) bool {
	if len(line) < len(n.bytes) {
		return false
	}
	for i, want := range n.bytes {
		if got := line[i]; got != want && (got < 'A' || got > 'Z' || got-'A'+'a' != want) {
			return false
		}
	}
	return true
}
