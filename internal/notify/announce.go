package notify

import (
	"cmp"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

const (
	// settle lets a wait that ends by itself pass, and others join it.
	settle = 300 * time.Millisecond
	// gather is the longest that a wait is held, for its words or for the rest of a burst.
	// With a look at its pane and the delivery, it must stay under two seconds.
	gather = 1200 * time.Millisecond
	// burst is how many alerts at once become a summary.
	burst = 3
	// A pane in view is looked at again, less often as its wait grows old.
	lookSoonest, lookLatest = 5 * time.Second, 5 * time.Minute
)

// open is a wait that the board shows now.
type open struct {
	*wait
	session *board.Session
}

func (st *step) announceWaits() {
	var all []open // the longest first
	for i := range st.board.Sessions {
		if s := &st.board.Sessions[i]; s.State == board.Waiting && !s.Hidden {
			all = append(all, open{st.Waits[keyOf(s)], s})
		}
	}
	switch {
	case st.quiet:
		st.Held = len(st.Waits) > 0
	case st.Held:
		st.Held = false
		if unseen := st.outOfView(all); len(unseen) > 0 {
			st.summarise(Summary, unseen, all)
			st.markAnnounced(unseen)
		}
		fallthrough
	default:
		fresh := st.outOfView(st.ripe(all))
		st.tell(Waiting, Summary, fresh, all)
		st.markAnnounced(fresh)
		st.tell(Reminder, Reminder, st.outOfView(st.overdue(all)), all)
	}
}

// ripe returns the waits whose first alert is due. They leave together, so that a burst is one.
func (st *step) ripe(all []open) (ripe []open) {
	var (
		fresh  []open
		latest time.Time
		ready  = st.AnnouncedAt.Add(gather)
	)
	for _, o := range all {
		switch {
		case !o.AnnouncedAt.IsZero():
		case o.LookAgainAt.IsZero():
			fresh = append(fresh, o)
			latest, ready = sooner(latest, o.SeenAt.Add(gather)), later(ready, o.settledAt())
		case st.reached(o.LookAgainAt):
			ripe = append(ripe, o)
		}
	}
	if len(fresh) > 0 && st.reached(sooner(latest, ready)) {
		for _, o := range fresh {
			if st.reached(o.settledAt()) {
				ripe = append(ripe, o)
			}
		}
	}
	return ripe
}

func (o open) settledAt() time.Time {
	if o.session.Prompt == nil {
		return o.SeenAt.Add(gather)
	}
	return o.SeenAt.Add(settle)
}

// overdue returns the waits with a reminder due. Several that were missed count as one.
func (st *step) overdue(all []open) (due []open) {
	for _, o := range all {
		before := o.Reminded
		for !o.AnnouncedAt.IsZero() && o.Reminded < len(st.reminders) && st.reached(o.AnnouncedAt.Add(st.reminders[o.Reminded])) {
			o.Reminded++
		}
		if o.Reminded > before {
			due = append(due, o)
		}
	}
	return due
}

// outOfView leaves out the waits that the user is looking at.
func (st *step) outOfView(waits []open) (unseen []open) {
	for _, o := range waits {
		if !st.watched(o.session) {
			unseen = append(unseen, o)
		} else if o.AnnouncedAt.IsZero() {
			o.LookAgainAt = st.now.Add(min(max(st.now.Sub(o.SeenAt), lookSoonest), lookLatest))
			st.reached(o.LookAgainAt)
		}
	}
	return unseen
}

func (st *step) markAnnounced(waits []open) {
	for _, o := range waits {
		o.AnnouncedAt, o.Reminded, st.AnnouncedAt = st.now, 0, st.now
	}
}

func (st *step) tell(one, many Kind, waits, all []open) {
	if len(waits) >= burst {
		st.summarise(many, waits, all)
		return
	}
	for _, o := range waits {
		o.ShownAs = cmp.Or(o.ShownAs, keyOf(o.session))
		st.send(waitAlert(one, o.ShownAs, st.toldApart(o.session), st.now.Sub(sooner(o.Since, o.SeenAt))))
	}
}

// summarise replaces the last summary, and so repeats what of that still waits.
func (st *step) summarise(kind Kind, waits, all []open) {
	var sessions []*board.Session
	for _, o := range all {
		if o.InSummary = o.InSummary || slices.Contains(waits, o); o.InSummary {
			sessions = append(sessions, st.toldApart(o.session))
		}
	}
	st.Summarised = true
	st.send(summaryAlert(kind, sessions))
}
