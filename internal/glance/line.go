package glance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/display"
)

// Without leaves out the session that asks: its user can see it.
func (s Summary) Without(id string) Summary {
	s.Sessions = slices.DeleteFunc(slices.Clone(s.Sessions), func(other Session) bool { return other.ID == id })
	return s
}

// Line is "◆ api: permission  ✓ web: done  ✗ 2 leftovers hold 1.2G", or empty if nothing wants the user.
func (s Summary) Line() display.Line {
	const gap = "  "
	line := s.group(true, display.Attention, "◆").Then(gap, s.group(false, display.Fresh, "✓"))
	if s.LeftoversText != "" {
		line = line.Then(gap, display.Text(display.Danger, "✗ "+s.LeftoversText))
	}
	return line
}

func (s Summary) group(waiting bool, role display.Role, glyph string) display.Line {
	const mostNamed = 2
	var names []string
	for _, session := range s.Sessions {
		if session.Waiting == waiting {
			names = append(names, session.Label+": "+session.Status)
		}
	}
	if len(names) == 0 {
		return nil
	}
	if more := len(names) - mostNamed; more > 0 {
		names = append(names[:mostNamed], fmt.Sprintf("+%d", more))
	}
	return display.Text(role, glyph+" "+strings.Join(names, ", "))
}
