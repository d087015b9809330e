package agent

import "github.com/flocktop/flocktop/internal/board"

// ContextOf is how full a window is, or nil before the first response. window is 0 if it is not known.
func ContextOf(used, window int64) *board.Context {
	if used <= 0 {
		return nil
	}
	c := &board.Context{Used: used, Window: window}
	if window > 0 {
		c.Percent = int(min(100, (100*used+window/2)/window))
	}
	return c
}
