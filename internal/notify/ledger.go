package notify

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/journal"
	"github.com/flocktop/flocktop/internal/store"
)

// entries are what one holder of the lock leaves to the next.
type entries struct {
	Memory  memory            `json:"memory"`
	Queues  map[string]*queue `json:"queues"` // by channel
	SavedAt time.Time         `json:"saved_at"`
}

// ledger is the entries, and their file.
type ledger struct {
	entries
	file     store.Record[entries]
	saved    []byte          // what the file holds, to skip needless writes
	advanced time.Time       // the moment of the last step
	resumed  bool            // it has been squared with a board
	lockless bool            // no lock could be made
	journal  *journal.Keeper // nil until the first board
}

func (f folder) ledger() store.Record[entries] { return store.Record[entries](f.path("ledger.json")) }

func (f folder) neverSaved() bool {
	_, err := os.Stat(string(f.ledger()))
	return err != nil
}

// openLedger starts afresh if the file cannot be read. At worst, what waits is announced again.
func (f folder) openLedger() *ledger {
	l := &ledger{file: f.ledger()}
	l.entries, _ = l.file.Read()
	maps.DeleteFunc(l.Memory.Waits, func(_ string, w *wait) bool { return w == nil })
	maps.DeleteFunc(l.Memory.Turns, func(_ string, t *turn) bool { return t == nil })
	l.saved = l.content()
	return l
}

func (l *ledger) queueOf(c *Channel) *queue {
	if l.Queues == nil {
		l.Queues = map[string]*queue{}
	}
	if l.Queues[c.Name] == nil {
		l.Queues[c.Name] = new(queue)
	}
	return l.Queues[c.Name]
}

// advance applies the rules, and queues their alerts. It returns when to do so again: zero for never.
func (l *ledger) advance(r rules, at moment, channels []*Channel) time.Time {
	if step := at.now.Sub(cmp.Or(l.advanced, l.SavedAt)); step < 0 {
		l.shift(step)
	}
	if l.advanced = at.now; !l.resumed {
		l.resumed = true
		l.resume(at, channels)
	}
	alerts, next := r.apply(&l.Memory, at)
	for _, c := range channels {
		q := l.queueOf(c)
		for _, a := range alerts {
			q.post(c, a, at.now)
		}
		if at.quiet {
			q.hush()
		}
	}
	if l.Memory.Held {
		next = sooner(next, at.now.Add(quietPoll))
	}
	return next
}

// shift follows a clock that was set back. Else no alert would be due until it had caught up.
func (l *ledger) shift(step time.Duration) {
	move := func(times ...*time.Time) {
		for _, at := range times {
			if !at.IsZero() {
				*at = at.Add(step)
			}
		}
	}
	move(&l.Memory.AnnouncedAt)
	for _, w := range l.Memory.Waits {
		move(&w.SeenAt, &w.GoneAt, &w.LookAgainAt, &w.AnnouncedAt)
	}
	for _, t := range l.Memory.Turns {
		move(&t.BeganAt, &t.IdleAt)
	}
	for _, q := range l.Queues {
		if q != nil {
			move(&q.NotBefore)
		}
	}
}

// resume allows for the time in which nobody may have been running.
func (l *ledger) resume(at moment, channels []*Channel) {
	l.Memory.forgetTurnsBefore(at.board, l.SavedAt)
	maps.DeleteFunc(l.Queues, func(name string, _ *queue) bool {
		return !slices.ContainsFunc(channels, func(c *Channel) bool { return c.Name == name })
	})
	for _, c := range channels {
		q := l.queueOf(c)
		q.Letters = slices.DeleteFunc(q.Letters, func(l *letter) bool { return l == nil })
		// What was answered meanwhile is withdrawn before it can be sent.
		if len(q.Letters) > 0 {
			q.NotBefore = later(q.NotBefore, at.now.Add(linger))
		}
	}
}

func (l *ledger) content() []byte {
	data, _ := json.Marshal([]any{l.Memory, l.Queues}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // plain values
	return data
}

// save writes the file if anything has changed. A failure costs only the handover, and doctor reports the folder.
func (l *ledger) save(now time.Time) {
	if content := l.content(); !bytes.Equal(content, l.saved) {
		if l.SavedAt = now; l.file.Write(l.entries) == nil {
			l.saved = content
		}
	}
}
