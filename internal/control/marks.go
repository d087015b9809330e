package control

import "github.com/flocktop/flocktop/internal/board"

// MarkSeen records that the user has looked at a session.
func (l *Local) MarkSeen(s board.Session) error {
	if !s.Unseen {
		return nil
	}
	return l.Marks.See(s.ID, l.Now())
}
