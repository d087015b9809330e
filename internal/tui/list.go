package tui

import (
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// reactionTime is how long after a change a key or a click may still have been meant for what was there before.
const reactionTime = 700 * time.Millisecond

// list is the sessions as the user has filtered and sorted them, and the one selected.
type list struct {
	filter string
	order  order

	rows     []*board.Session
	placedAt []time.Time // when each row's session moved there by itself
	cursor   int
	jumpedAt time.Time // when the cursor last came to another session by itself
	top      int       // the first row on screen
}

func (l *list) selected() *board.Session {
	if len(l.rows) == 0 {
		return nil
	}
	return l.rows[l.cursor]
}

// arrange rebuilds the rows, and reports whether the cursor is still on its session.
// changedAt is zero for a change that the user made, and so expects.
func (l *list) arrange(b *board.Board, changedAt time.Time) (kept bool) {
	if b == nil {
		return false
	}
	was := l.selected()
	rows := matching(b.Sessions, l.filter)
	l.order.sort(rows)

	placedAt := make([]time.Time, len(rows))
	for i, s := range rows {
		switch {
		case i >= len(l.rows): // nothing was there to aim at
		case continues(s, l.rows[i]):
			placedAt[i] = l.placedAt[i]
		default:
			placedAt[i] = changedAt
		}
	}
	l.rows, l.placedAt = rows, placedAt

	if index := l.find(was); index >= 0 {
		l.cursor = index
		return true
	}
	if was != nil { // else the user cannot have been aiming at anything
		l.moveTo(l.cursor)
		l.jumpedAt = changedAt
	}
	return false
}

// find returns the row that continues a session: the one with its id, unless its process
// has gone on under another id, as it does after /clear or once it has a transcript.
func (l *list) find(was *board.Session) int {
	if was == nil {
		return -1
	}
	byID := slices.IndexFunc(l.rows, func(s *board.Session) bool { return sameID(s, was) })
	if byID >= 0 && sameProcess(l.rows[byID], was) {
		return byID
	}
	if byProcess := slices.IndexFunc(l.rows, func(s *board.Session) bool { return sameProcess(s, was) }); byProcess >= 0 {
		return byProcess
	}
	return byID
}

func sameID(a, b *board.Session) bool {
	return a.Host == b.Host && (a.ID == b.ID || a.Run != nil && b.Run != nil && a.Run.ID == b.Run.ID)
}

func continues(s, was *board.Session) bool { return sameID(s, was) || sameProcess(s, was) }

func sameProcess(s, was *board.Session) bool {
	if s.State == board.Ended || was.State == board.Ended || s.Agent != was.Agent || s.Host != was.Host || was.PID == 0 {
		return false
	}
	// While an agent starts, its launcher may stand for it.
	starting := !was.HasOwnID() && s.Terminal != nil && was.Terminal != nil && was.Terminal.TTY != "" && s.Terminal.TTY == was.Terminal.TTY
	return s.PID == was.PID || starting
}

// moveTo puts the cursor where the user wants it.
func (l *list) moveTo(row int) {
	l.cursor, l.jumpedAt = max(min(row, len(l.rows)-1), 0), time.Time{}
}

// scrollInto keeps the cursor within a window of height rows.
func (l *list) scrollInto(height int) {
	l.top = max(min(l.top, l.cursor, len(l.rows)-height), l.cursor-max(height, 1)+1, 0)
}

// justNow reports whether the user may not have noticed a change yet.
func justNow(changedAt, now time.Time) bool {
	return now.Sub(changedAt).Abs() < reactionTime
}
