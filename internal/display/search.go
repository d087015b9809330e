package display

import (
	"io"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// Hits prints two lines for each session that a search found: which it is, and what was said.
func Hits(w io.Writer, hits []board.Hit, o Options) error {
	events := make([]board.Event, len(hits))
	for i := range hits {
		events[i] = board.Event{Session: hits[i].Session, At: hits[i].At}
	}
	heads, indent := o.eventHeads(events, &Clock{Now: o.Now})
	var lines []Line
	for i := range hits {
		h := &hits[i]
		var live, more Line
		if h.Session.State != board.Ended {
			live = StatusOf(&h.Session).Line()
		}
		if h.Count > 1 {
			more = Text(Faint, lang.T("+{0} earlier", h.Count-1))
		}
		lead := Line(nil).AddFitted(Text(Faint, "  "+lang.Term(h.In)), max(indent, Width(lang.Term(board.InPrompt))+3, Width(lang.Term(h.In))+3))
		lines = append(lines, heads[i].Then("  ", live).Then("  ", more), lead.Join(Snippet(h, narrower(o.Width, lead.Width()))))
	}
	return o.print(w, lines)
}

// Snippet marks the match, and drops words before it to keep that within the first half of width.
func Snippet(h *board.Hit, width int) Line {
	before := h.Before
	for width > 0 && Width(before) > width/2 {
		_, rest, _ := strings.Cut(before, " ")
		if before = ellipsis + rest; rest == "" {
			break
		}
	}
	return Text(Muted, before).Add(Attention, h.Match).Add(Muted, h.After)
}
