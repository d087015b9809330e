package tui

import (
	"reflect"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

// glanceTime is the least time in which one can take in what one's own key has
// brought up. Keys that come faster are typing, or were typed ahead.
const glanceTime = 300 * time.Millisecond

func tooFast() string {
	return lang.T("That came too fast to be sure of, so nothing was done. Pause, then press again.")
}

// aim is the selected session, and how much of it the user can have taken in.
type aim struct {
	session *board.Session
	readyAt time.Time // until then, a key may have been meant for what was there before

	read  int  // lines of its prompt that have been on screen, from the first and with no gap
	width int  // that they were wrapped to
	whole bool // all of them have

	picking display.Picking // in a prompt that takes several picks
}

// stroke is a key or a click, and when it came.
type stroke struct {
	name string
	at   time.Time
}

// strike notes a key, and whether it came too soon after the last to be deliberate.
// A held key repeats within reactionTime, so it stays hasty however long it is held.
func (m *model) strike(name string, repeated bool) {
	pause := glanceTime
	if name == m.lastStroke.name {
		pause = reactionTime
	}
	m.hasty = repeated || m.clock.Now.Sub(m.lastStroke.at).Abs() < pause
	m.previousStroke, m.lastStroke = m.lastStroke.at, stroke{name, m.clock.Now}
}

// takeAim starts afresh when the selection, its state or its prompt has changed.
func (m *model) takeAim(byItself bool) {
	s, was := m.list.selected(), m.aim.session
	if s != nil && was != nil && continues(s, was) && s.State == was.State && samePrompt(s.Prompt, was.Prompt) {
		m.aim.session = s
		return
	}
	pause := glanceTime
	if byItself || justNow(m.list.jumpedAt, m.clock.Now) {
		pause = reactionTime
	}
	m.aim, m.stopAsked = aim{session: s, readyAt: m.clock.Now.Add(pause)}, time.Time{}
}

func samePrompt(a, b *board.Prompt) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.ID == b.ID && a.Text == b.Text && a.Detail == b.Detail && slices.Equal(a.Options, b.Options) &&
		reflect.DeepEqual(a.Questions, b.Questions)
}

// saw records that a frame has lines top to end of a prompt that has total lines at this width.
func (a *aim) saw(top, end, total, width int, now time.Time) {
	const narrowest = 16 // below this, a line may be cut after all
	if a.whole || width < narrowest {
		return
	}
	if width != a.width {
		a.read, a.width = 0, width
	}
	if top <= a.read {
		a.read = max(a.read, end)
	}
	if a.whole = a.read >= total; a.whole && a.readyAt.Before(now.Add(glanceTime)) {
		a.readyAt = now.Add(glanceTime)
	}
}

func (a *aim) ready(now time.Time) bool {
	return !now.Before(a.readyAt) || a.readyAt.Sub(now) > reactionTime // the clock was set back
}

// settled reports whether the cursor is where the user saw it, and tells them if it may not be.
func (m *model) settled(jumpedAt time.Time) bool {
	jumped := justNow(jumpedAt, m.clock.Now)
	if jumped {
		m.inform(lang.T("The selection has just changed, so nothing was done."))
	}
	return !jumped
}

// aimedAt returns the session that a key is meant for, if that is certain.
func (m *model) aimedAt() (board.Session, bool) {
	if !m.settled(m.list.jumpedAt) {
		return board.Session{}, false
	}
	return *m.list.selected(), true
}

// deliberatelyAimedAt is aimedAt for a key that changes the session.
func (m *model) deliberatelyAimedAt() (board.Session, bool) {
	s := m.list.selected()
	switch doing := m.errands[keyOf(s)]; {
	case doing.underWay():
		m.inform(lang.T("Still {0}, so nothing more was done.", doing.verb.doing))
	case !m.aim.ready(m.clock.Now):
		m.inform(lang.T("This has only just appeared, so nothing was done. Look, then press again."))
	case m.hasty:
		m.inform(tooFast())
	default:
		return *s, true
	}
	return board.Session{}, false
}
