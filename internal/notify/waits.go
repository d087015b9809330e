package notify

import (
	"maps"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

const (
	// linger is how long a wait must be gone to count as answered.
	linger = time.Second
	// unreadFor is how long a session that cannot be read is taken to be as it was.
	unreadFor = 10 * time.Minute
	// sameMoment is how far two witnesses may disagree on when a wait began.
	sameMoment = 500 * time.Millisecond
)

// wait is one prompt of one session, from when it is first seen until it is answered.
type wait struct {
	Host     string    `json:"host"`
	Remote   bool      `json:"remote,omitzero"`
	Agent    string    `json:"agent"`
	PID      int       `json:"pid"`
	Since    time.Time `json:"since"`
	PromptID string    `json:"prompt_id"`
	Asks     string    `json:"asks"`

	SeenAt      time.Time `json:"seen_at"`
	GoneAt      time.Time `json:"gone_at"`
	LookAgainAt time.Time `json:"look_again_at"` // set while the user has its pane in view
	AnnouncedAt time.Time `json:"announced_at"`
	Reminded    int       `json:"reminded"`
	ShownAs     string    `json:"shown_as"` // the key of its own alert, if it has had one
	InSummary   bool      `json:"in_summary"`
}

// followWaits opens a wait for each new prompt, and closes those that were answered.
func (st *step) followWaits() {
	for i := range st.board.Sessions {
		if s := &st.board.Sessions[i]; s.State == board.Waiting {
			st.see(s)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(st.Waits)) {
		w, s := st.Waits[key], st.live[key]
		if s != nil && (s.State == board.Waiting || s.State == board.Unknown) {
			continue
		}
		if st.away(w.Host) { // however long, so that its return is no news
			w.GoneAt = time.Time{}
			continue
		}
		if w.GoneAt.IsZero() {
			w.GoneAt = st.now
		}
		patience := linger
		if s == nil && (st.unreadable(w.Host, w.Agent) || w.Remote && st.board.Host(w.Host) == nil) {
			patience = unreadFor
		}
		if st.reached(w.GoneAt.Add(patience)) {
			st.close(key)
		}
	}
	summarised := slices.ContainsFunc(slices.Collect(maps.Values(st.Waits)), func(w *wait) bool { return w.InSummary })
	if st.Summarised && !summarised {
		st.send(Alert{Kind: Withdrawn, Key: summaryKey})
	}
	st.Summarised = summarised
}

func (st *step) see(s *board.Session) {
	key := keyOf(s)
	if st.Waits[key] == nil {
		st.followRename(key, s)
	}
	w := st.Waits[key]
	// Until it is announced, a wait may change as it likes without losing its place.
	untold := w != nil && w.AnnouncedAt.IsZero() && w.LookAgainAt.IsZero() && w.GoneAt.IsZero()
	if w != nil && !untold && !w.is(s) {
		st.close(key)
		w = nil
	}
	if w == nil {
		w = &wait{Host: s.Host, Remote: s.Remote, Agent: s.Agent, PID: s.PID, SeenAt: st.now}
		st.Waits[key] = w
	}
	w.GoneAt, w.Since = time.Time{}, s.Since
	if s.Prompt != nil {
		w.PromptID, w.Asks = s.Prompt.ID, subjectOf(s).Detail
	}
}

// followRename keeps the wait of a process whose session has only now got its own id.
func (st *step) followRename(key string, s *board.Session) {
	for old, w := range st.Waits {
		if st.live[old] == nil && s.PID != 0 && w.PID == s.PID && w.Host == s.Host {
			st.Waits[key] = w
			delete(st.Waits, old)
			return
		}
	}
}

// is reports whether a waiting session still waits for the same thing.
func (w *wait) is(s *board.Session) bool {
	known := !w.Since.IsZero() && !s.Since.IsZero()
	together := known && s.Since.Sub(w.Since).Abs() <= sameMoment
	if s.Prompt == nil || w.PromptID == "" { // the words may come later than the state
		return together || !known
	}
	return s.Prompt.ID == w.PromptID || together && subjectOf(s).Detail == w.Asks
}

func (st *step) close(key string) {
	if shown := st.Waits[key].ShownAs; shown != "" {
		st.send(Alert{Kind: Withdrawn, Key: shown})
	}
	delete(st.Waits, key)
}
