package skim

// Head returns at most n bytes from the next value on, without reading them. They may reach past its end.
func (c *Cursor) Head(n int) []byte {
	c.Peek()
	return c.data[c.at:min(c.at+n, len(c.data))]
}
