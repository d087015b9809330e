package journal

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

const (
	// beat is how often the stretches under way are written, and so the most that a crash loses.
	beat = time.Minute
	// lateness is how late a beat may be on a busy machine. Beyond it, nobody was watching.
	lateness = 15 * time.Second
	// sameMoment is how far two witnesses may disagree on when a wait began.
	sameMoment = 500 * time.Millisecond
	// maxUnwritten bounds what is held while the disk is full.
	maxUnwritten = 1000
)

// Keeper writes the journal. There is one at a time: the holder of the alerts' lock.
type Keeper struct {
	folder    Folder
	current   current
	unbroken  bool      // the board has been watched since current was written
	noted     time.Time // the last Note, with the monotonic clock
	savedAt   time.Time
	unwritten []stretch
}

// Keep takes the journal over. relieving means that this process was
// there while the last keeper still worked, so that the handover leaves no gap.
func (f Folder) Keep(relieving bool) *Keeper {
	k := &Keeper{folder: f, unbroken: relieving}
	k.current, _ = f.current().Read() // a damaged one costs its stretches
	k.current.Left = false
	return k
}

// Note takes the board as it is now. It returns when to do so again, if nothing changes.
func (k *Keeper) Note(now time.Time, b *board.Board) time.Time {
	c, broken := &k.current, !k.unbroken || k.missed(now)
	k.unbroken, k.noted = true, now
	now = now.UTC().Truncate(time.Millisecond)
	if broken {
		k.unwritten, c.From = append(k.unwritten, c.stretches()...), now
		for i := range c.Waits {
			c.Waits[i].From = now
		}
	}
	c.Until = now
	if changed := k.follow(b); changed || broken || now.Sub(k.savedAt) >= beat {
		k.save()
	}
	return k.savedAt.Add(beat)
}

// missed reports whether the process was stopped, the machine slept or the clock was set since the last Note.
func (k *Keeper) missed(now time.Time) bool {
	passed := now.Round(0).Sub(k.current.Until)
	slept := !k.noted.IsZero() && (passed-now.Sub(k.noted)).Abs() > time.Second // a sleep stops the monotonic clock
	return slept || passed < 0 || passed > beat+lateness
}

// follow opens and ends waits. A session that has left the board, as by a crash, waits no more.
func (k *Keeper) follow(b *board.Board) (changed bool) {
	c := &k.current
	before, open := slices.Clone(c.Waits), []openWait(nil)
	for i := range b.Sessions {
		s := &b.Sessions[i]
		if s.State != board.Waiting || s.Stale {
			continue
		}
		w := openWait{Wait: wait{"", s.Host, s.ID, s.Agent, s.Project, s.Reason}, From: c.Until, PID: s.PID, Since: s.Since}
		if s.Prompt != nil {
			w.Prompt = s.Prompt.ID
		}
		if at := slices.IndexFunc(before, w.continues); at >= 0 {
			w.Wait.ID, w.From = before[at].Wait.ID, before[at].From
			copy(before[1:], before[:at]) // it is nearly always the first, which costs nothing to take out
			before = before[1:]
		} else {
			// A wait that was off the board for a moment gets the same id again.
			began := cmp.Or(s.Since, c.Until).UnixMilli()
			w.Wait.ID, changed = agent.Digest([]byte(s.Host), []byte(s.ID), strconv.AppendInt(nil, began, 10)), true
		}
		open = append(open, w)
	}
	for _, w := range before {
		if changed = true; w.From.Before(c.Until) {
			k.unwritten = append(k.unwritten, stretch{format, w.From, c.Until, w.Wait})
		}
	}
	c.Waits = open
	return changed
}

func (w openWait) continues(old openWait) bool {
	// A process may get its session's id while it waits.
	sameSession := w.Wait.Host == old.Wait.Host && (w.Wait.Session == old.Wait.Session || w.PID != 0 && w.PID == old.PID)
	if w.Prompt != "" && w.Prompt == old.Prompt {
		return sameSession
	}
	if w.Since.IsZero() || old.Since.IsZero() {
		return sameSession && (w.Prompt == "" || old.Prompt == "")
	}
	return sameSession && w.Since.Sub(old.Since).Abs() <= sameMoment
}

// save appends before it replaces, so a kill between the two only repeats a stretch. A failure costs history, and nothing else.
func (k *Keeper) save() {
	if k.folder.add(k.unwritten) == nil || len(k.unwritten) > maxUnwritten {
		k.unwritten = nil
	}
	_ = k.folder.current().Write(k.current)
	k.savedAt = k.current.Until
}

// Leave ends the observation. The next keeper moves it to its month's file.
func (k *Keeper) Leave(now time.Time) {
	if !k.missed(now) {
		k.current.Until = now.UTC().Truncate(time.Millisecond)
	}
	k.current.Left = true
	k.save()
}
