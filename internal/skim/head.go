package skim

import "bytes"

// Head returns at most n bytes from the next value on, without reading them. They may reach past its end.
func (c *Cursor) Head(n int) []byte {
	c.Peek()
	return c.data[c.at:min(c.at+n, len(c.data))]
}

// Echo is the text of an object that the next lines are likely to repeat.
type Echo []byte

// Repeats steps over the next value, if it is the one in the echo. If not, it has read take the value, and keeps its text.
func (c *Cursor) Repeats(echo *Echo, read func(*Cursor)) bool {
	if len(*echo) > 0 && bytes.Equal(c.Head(len(*echo)), *echo) {
		c.at += len(*echo)
		return true
	}
	isObject, start := c.Peek() == '{', c.at // only an object's text tells where it ends
	if read(c); isObject && !c.failed {
		*echo = append((*echo)[:0], c.data[start:c.at]...)
	} else {
		*echo = (*echo)[:0]
	}
	return false
}
