package notify

import (
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/journal"
)

// keepJournal writes the waits down, whatever the user wants to be told. It returns when to do so again.
func (s *Sender) keepJournal(b *board.Board) time.Time {
	if b == nil || !s.mayWrite() || s.ledger.lockless {
		return time.Time{}
	}
	if s.ledger.journal == nil {
		s.ledger.journal = journal.In(s.StateDir).Keep(s.lock.relieves)
	}
	return s.ledger.journal.Note(s.Now(), b)
}
