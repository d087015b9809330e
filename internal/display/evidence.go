package display

import (
	"slices"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// Evidence shows what was seen of a session, by topic, and marks what decided its state.
func Evidence(s *board.Session, clock *Clock, width int) []Line {
	topics := []board.Topic{board.AboutState, board.AboutProcess, board.AboutTerminal}
	sourceWidth := 0
	for _, e := range s.Evidence {
		sourceWidth = max(sourceWidth, Width(e.Source))
		if !slices.Contains(topics, e.Topic) {
			topics = append(topics, e.Topic)
		}
	}
	var lines []Line
	for _, topic := range topics {
		var items []Line
		for _, e := range s.Evidence {
			if e.Topic == topic {
				items = append(items, evidenceItem(e, clock, sourceWidth, width)...)
			}
		}
		if len(items) > 0 {
			lines = append(lines, Text(Strong, lang.Term(topic)).Then("  ", Text(Faint, verdict(s, topic))))
			lines = append(lines, items...)
		}
	}
	return lines
}

func evidenceItem(e board.Evidence, clock *Clock, sourceWidth, width int) []Line {
	lead, role, decided := Line(nil).Space(2), Muted, ""
	if e.Decided {
		lead, role, decided = Text(Accent, "▸ "), Plain, lang.T("decided the state")
	}
	lead = lead.AddFitted(Text(Place, e.Source), sourceWidth+2)
	room := narrower(width, lead.Width())
	lines := Wrap(role, e.Saw, room)
	note := Text(Faint, clock.stamp(e.At)).Then("  ", Text(Accent, decided))
	if last := &lines[len(lines)-1]; room == 0 || last.Width()+2+note.Width() <= room {
		*last = last.Then("  ", note)
	} else if len(note) > 0 {
		lines = append(lines, note)
	}
	return Hang(lead, lines)
}

// verdict is what was concluded from the evidence on a topic.
func verdict(s *board.Session, topic board.Topic) string {
	switch topic {
	case board.AboutState:
		return dotted(lang.Term(s.State), lang.Term(s.Reason))
	case board.AboutProcess:
		return labelled(lang.T("link"), lang.Term(s.Link))
	case board.AboutTerminal:
		return whereFact(s)
	default:
		return ""
	}
}
