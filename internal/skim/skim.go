// Package skim picks a few fields out of a line of JSON without allocating.
//
// Transcripts are mostly text that nobody needs, and a reader can often stop
// after a line's first few members. Skimming checks only the structure that it
// walks through; on valid JSON it agrees with a full decoder.
package skim

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
	"math"
	"math/bits"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ErrSyntax means that the text is cut short or is not JSON.
var ErrSyntax = errors.New("not valid JSON")

// Cursor stands before a JSON value. Reading a value of another type than was
// asked for skips it and gives zero.
type Cursor struct {
	data   []byte
	at     int
	failed bool
}

// New returns a cursor before the first value in data.
func New(data []byte) *Cursor { return &Cursor{data: data} }

// Err reports whether what was read so far was malformed.
func (c *Cursor) Err() error {
	if c.failed {
		return ErrSyntax
	}
	return nil
}

// Members yields each name in an object, with the cursor before its value.
// Values that the loop leaves unread are skipped. After a break the cursor is spent.
func (c *Cursor) Members() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for more := c.open('{', '}'); more; more = c.next('}') {
			name := c.name()
			before := c.at
			if c.failed || !yield(name) {
				return
			}
			if c.at == before {
				c.Raw()
			}
		}
	}
}

// Elements is Members for an array; it yields indexes.
func (c *Cursor) Elements() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, more := 0, c.open('[', ']'); more; i, more = i+1, c.next(']') {
			c.Peek()
			before := c.at
			if !yield(i) {
				return
			}
			if c.at == before {
				c.Raw()
			}
		}
	}
}

// Find returns a cursor before the value at a path of member names, or a failed
// one if there is none. It reads no further than it must, and c stays where it is.
func (c *Cursor) Find(path ...string) *Cursor {
	found := *c
	found.descend(path)
	return &found
}

func (c *Cursor) descend(path []string) {
	for _, want := range path {
		more := c.open('{', '}')
		for more && string(c.name()) != want {
			c.Raw()
			more = c.next('}')
		}
		if !more {
			c.fail()
		}
	}
}

// Peek returns the first byte of the next value, or 0 at the end.
func (c *Cursor) Peek() byte {
	for ; c.at < len(c.data); c.at++ {
		if b := c.data[c.at]; b > ' ' {
			return b
		}
	}
	return 0
}

// Raw reads any value and returns its JSON text, which aliases the input.
func (c *Cursor) Raw() []byte {
	first := c.Peek()
	start := c.at
	switch first {
	case '"':
		c.skipString()
	case '{', '[':
		c.skipNested()
	default:
		for c.at < len(c.data) && !endsLiteral(c.data[c.at]) {
			c.at++
		}
		if c.at == start {
			c.fail()
		}
	}
	if c.failed {
		return nil
	}
	return c.data[start:c.at]
}

// Word reads a string without undoing its escapes, which suits ids and type
// names. The result aliases the input.
func (c *Cursor) Word() []byte {
	if c.Peek() != '"' {
		c.Raw()
		return nil
	}
	start := c.at + 1
	if c.skipString(); c.failed {
		return nil
	}
	return c.data[start : c.at-1]
}

// Text reads a string.
func (c *Cursor) Text() string { return Text(c.Raw()) }

// Bool reads true or false.
func (c *Cursor) Bool() bool { return string(c.Raw()) == "true" }

// Count reads a whole number that is not negative. Any other value gives 0.
func (c *Cursor) Count() int64 {
	var n int64
	for _, digit := range c.Raw() {
		if digit < '0' || digit > '9' || n >= math.MaxInt64/10 && n > (math.MaxInt64-int64(digit-'0'))/10 {
			return 0
		}
		n = n*10 + int64(digit-'0')
	}
	return n
}

// Time reads an RFC 3339 time.
func (c *Cursor) Time() time.Time {
	var t time.Time
	if t.UnmarshalText(c.Word()) != nil {
		return time.Time{}
	}
	return t.UTC()
}

// Text decodes a JSON string. Invalid UTF-8 becomes U+FFFD; any other value gives "".
func Text(raw []byte) string {
	if len(raw) == 0 || raw[0] != '"' {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // it reports invalid UTF-8, but goes on
	return string(text)
}

// Decode decodes JSON in full, with the tolerance that agents' files need.
func Decode[T any](data []byte, into *T) error {
	return json.Unmarshal(data, into, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Set stores word in *field, and allocates only if it differs.
func Set(field *string, word []byte) {
	if *field != string(word) {
		*field = string(word)
	}
}

// open enters an object or array, and reports whether it has a first item.
func (c *Cursor) open(opening, closing byte) bool {
	if c.Peek() != opening {
		c.Raw()
		return false
	}
	c.at++
	if c.Peek() == closing {
		c.at++
		return false
	}
	return true
}

// next steps over a comma, or leaves the object or array.
func (c *Cursor) next(closing byte) bool {
	separator := c.Peek()
	if separator != ',' && separator != closing {
		c.fail()
		return false
	}
	c.at++
	return separator == ','
}

func (c *Cursor) name() []byte {
	if c.Peek() != '"' {
		c.fail()
		return nil
	}
	start := c.at + 1
	c.skipString()
	end := c.at - 1
	if rest := c.data[c.at:]; len(rest) > 1 && rest[0] == ':' && rest[1] > ' ' { // as agents write it
		c.at++
		return c.data[start:end]
	}
	if c.Peek() != ':' {
		c.fail()
		return nil
	}
	c.at++
	c.Peek()
	return c.data[start:end]
}

func (c *Cursor) skipString() {
	at := c.at + 1
	// Most strings are names and ids, which end before a call of IndexByte would pay.
	for short := min(at+shortString, len(c.data)-wordSize); at < short; at += wordSize {
		if quotes := quotesIn(binary.LittleEndian.Uint64(c.data[at:])); quotes != 0 {
			if at += bits.TrailingZeros64(quotes) / 8; c.data[at-1] != '\\' {
				c.at = at + 1
				return
			}
			break
		}
	}
	c.skipLongString(at)
}

const wordSize, shortString = 8, 40

// quotesIn sets the high bit of the first byte of a word that is a quote, and of none before it.
func quotesIn(word uint64) uint64 {
	const ones = 0x0101010101010101
	word ^= '"' * ones
	return (word - ones) &^ word & (0x80 * ones)
}

func (c *Cursor) skipLongString(at int) {
	for ; ; at++ {
		n := bytes.IndexByte(c.data[at:], '"')
		if n < 0 {
			c.fail()
			return
		}
		at += n
		backslashes := 0
		for c.data[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			c.at = at + 1
			return
		}
	}
}

func (c *Cursor) skipNested() {
	for depth := 0; c.at < len(c.data); {
		switch c.data[c.at] {
		case '"':
			c.skipString()
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		c.at++
		if depth == 0 {
			return
		}
	}
	c.fail()
}

func (c *Cursor) fail() { c.failed, c.at = true, len(c.data) }

func endsLiteral(b byte) bool { return b == ',' || b == '}' || b == ']' || b <= ' ' }
