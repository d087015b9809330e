package monitor

import (
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/store"
)

// marks is the marks file as it was last read.
type marks struct {
	store.Marks
	stamp files.Stamp
	err   error
	stuck bool // a name could not be moved in it
	// shown has the sessions that we saw on show, in case the file cannot be written.
	shown map[string]time.Time
}

// readMarks reads the file again if it has changed.
func (p *pass) readMarks() *marks {
	m := &p.marks
	if stamp, _ := p.files.Stat(string(p.Marks)); stamp != m.stamp {
		m.Marks, m.err = p.Marks.Read()
		m.stamp, m.stuck = stamp, false
	}
	if m.err != nil {
		p.problem("state", m.err.Error())
	}
	return m
}

// unseen reports whether a session has finished since the user last looked at
// it. A pane that is on show counts as a look.
func (p *pass) unseen(s *board.Session, finished time.Time, visible bool) bool {
	if s.State != board.Idle || s.Reason == board.Suspended || finished.IsZero() {
		return false
	}
	m := p.readMarks()
	if !m.Seen[s.ID].Before(finished) || !m.shown[s.ID].Before(finished) {
		return false
	}
	if visible && p.Marks.See(s.ID, p.now) != nil {
		if m.shown == nil {
			m.shown = map[string]time.Time{}
		}
		m.shown[s.ID] = p.now
	}
	return !visible
}
