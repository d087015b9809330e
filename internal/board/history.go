package board

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// WaitStats is how long agents waited in a period. Only time that a flocktop observed counts.
type WaitStats struct {
	Since, Until time.Time
	Observed     time.Duration
	Projects     []Waits // the longest total first
	Total        Waits
	Problems     []Problem
}

// ObservedPercent is the share of the period that was observed.
func (s *WaitStats) ObservedPercent() float64 {
	return 100 * float64(s.Observed) / float64(max(s.Until.Sub(s.Since), 1))
}

// Waits sums up some waits.
type Waits struct {
	Project        string
	Count          int
	Open           int // of those, the ones that still go on
	Longest, Total time.Duration
}

// Add counts one more.
func (w *Waits) Add(length time.Duration, open bool) {
	w.Count, w.Longest, w.Total = w.Count+1, max(w.Longest, length), w.Total+length
	if open {
		w.Open++
	}
}

// Mean is 0 if there are none.
func (w *Waits) Mean() time.Duration { return w.Total / time.Duration(max(w.Count, 1)) }

// Digest is what became of the sessions since some time. Each is in one list, by its last turn.
type Digest struct {
	Since, At time.Time
	Waiting   []Event // whenever that began; the longest first
	Failed    []Event // these and the rest: the latest first
	Finished  []Event
	Stopped   []Event // interrupted, or closed within a turn
	Working   []Event
	Waits     WaitStats
	Problems  []Problem
}

// Event is a session's entry in a Digest.
type Event struct {
	Session Session
	At      time.Time
	Text    string // one line: the prompt, the error, the start of the answer, or the last action
}

// Digest sorts a board's sessions by what became of them. The board should hold those that ended since then.
func (b *Board) Digest(since time.Time) Digest {
	d := Digest{Since: since, At: b.At, Problems: b.Problems}
	for i := range b.Sessions {
		s := &b.Sessions[i]
		list, at, text := d.place(s)
		if current := s.State == Waiting || s.State == Working; list != nil && (current || !at.Before(since)) {
			first, _, _ := strings.Cut(text, "\n")
			*list = append(*list, Event{*s, at, first})
		}
	}
	slices.SortStableFunc(d.Waiting, func(a, b Event) int { return a.At.Compare(b.At) })
	for _, list := range [][]Event{d.Failed, d.Finished, d.Stopped, d.Working} {
		slices.SortStableFunc(list, func(a, b Event) int { return b.At.Compare(a.At) })
	}
	return d
}

// place returns a session's list, or nil if it has had no turn that is known.
func (d *Digest) place(s *Session) (list *[]Event, at time.Time, text string) {
	ended := cmp.Or(s.LastTurn.At, s.LastActive, s.Since)
	switch outcome := s.LastTurn.Outcome; {
	case s.State == Waiting && s.Reason == Error:
		return &d.Failed, cmp.Or(s.Since, ended), s.LastAction
	case s.State == Waiting && s.Prompt == nil:
		return &d.Waiting, s.Since, ""
	case s.State == Waiting:
		return &d.Waiting, s.Since, s.Prompt.Text
	case s.State == Working:
		return &d.Working, s.Since, s.LastAction
	case outcome == Failed:
		return &d.Failed, ended, s.LastAction
	case outcome == Stopped, s.Reason == Interrupted:
		return &d.Stopped, ended, s.LastAction
	case outcome == Completed, s.Reason == Done, s.Reason == Asked:
		return &d.Finished, ended, s.LastReply
	case s.Reason == Crashed:
		return &d.Failed, cmp.Or(s.Since, ended), s.LastAction
	case s.State != Unknown && s.LastPrompt != "":
		return &d.Stopped, ended, s.LastAction
	}
	return nil, time.Time{}, ""
}
