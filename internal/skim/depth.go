package skim

import (
	"bytes"
	"errors"
)

// maxDepth is also the full decoder's. A Cursor has no limit, as it only counts.
const maxDepth = 10_000

// ErrTooDeep is CheckDepth's refusal.
var ErrTooDeep = errors.New("is nested more than 10,000 deep")

// CheckDepth guards a parser that recurses without limit, as the one for JSON with comments does.
func CheckDepth(data []byte) error {
	c := New(data)
	skipPast := func(end string) {
		_, rest, _ := bytes.Cut(data[c.at+2:], []byte(end))
		c.at = len(data) - len(rest)
	}
	for depth := 0; c.at < len(data); {
		switch rest := data[c.at:]; {
		case rest[0] == '"':
			c.skipString()
			continue
		case bytes.HasPrefix(rest, []byte("//")):
			skipPast("\n")
			continue
		case bytes.HasPrefix(rest, []byte("/*")):
			skipPast("*/")
			continue
		case rest[0] == '{', rest[0] == '[':
			if depth++; depth > maxDepth {
				return ErrTooDeep
			}
		case rest[0] == '}', rest[0] == ']':
			depth--
		}
		c.at++
	}
	return nil
}
