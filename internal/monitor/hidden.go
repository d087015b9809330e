package monitor

import "github.com/flocktop/flocktop/internal/board"

// markHidden marks the sessions that have done nothing since the user hid them.
func (p *pass) markHidden(sessions []board.Session) {
	hidden := p.readMarks().Hidden
	for i := range sessions {
		s := &sessions[i]
		at, found := hidden[s.ID]
		s.Hidden = found && s.Hideable() && !s.Since.After(at) && !s.LastActive.After(at) && !s.StartedAt.After(at)
	}
}
