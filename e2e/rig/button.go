package rig

import (
	"fmt"
	"regexp"
	"strings"
)

// UntilHides waits for text to leave the screen.
func (p *Pane) UntilHides(text string) {
	p.w.Helper()
	p.w.Until(func() error {
		if strings.Contains(p.Screen(), text) {
			return fmt.Errorf("pane %s still shows %q", p.ID, text)
		}
		return nil
	})
}

// TabTo presses Tab until the focus is on the button of the row that holds some text.
func (c *Claude) TabTo(row string) {
	c.w.Helper()
	focusedRow := func() string {
		// The focused button is in reverse video.
		return regexp.MustCompile(`.*\x1b\[(\d+;)*7m(\x1b\[[\d;]*m)*\[ .*`).FindString(c.Server.Run("capture-pane", "-p", "-e", "-t", c.Pane.ID))
	}
	const mostButtons = 12
	for range mostButtons {
		before := focusedRow()
		if strings.Contains(before, row) {
			return
		}
		c.Press("Tab")
		c.w.Until(func() error {
			if focusedRow() == before {
				return fmt.Errorf("the focus has not moved from %q", before)
			}
			return nil
		})
	}
	c.w.Fatalf("no row with %q has a button", row)
}
