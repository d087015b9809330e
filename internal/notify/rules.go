package notify

import (
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// rules are the user's wishes about what is worth an alert.
type rules struct {
	reminders    []time.Duration // each counts from the first alert
	longTurn     time.Duration   // 0 for never
	leftovers    bool
	ailments     []board.Ailment
	limitPercent int // 0 for never
}

// memory is what the rules carry from one moment to the next, by session key.
type memory struct {
	Waits       map[string]*wait     `json:"waits"`
	Turns       map[string]*turn     `json:"turns"`
	AnnouncedAt time.Time            `json:"announced_at"` // the last first alert
	Summarised  bool                 `json:"summarised"`   // a summary is on show
	Held        bool                 `json:"held"`         // something waited while it was quiet
	Strays      strays               `json:"strays"`
	Worries     map[string]worry     `json:"worries"`
	Windows     map[string]time.Time `json:"windows"` // when each limit that was told of resets

	// working is not saved: a crash that no running sender saw is old news.
	working map[string]worker
}

// moment is all that the rules know of the world.
type moment struct {
	now     time.Time
	board   *board.Board
	quiet   bool
	watched func(*board.Session) bool // asked only of a session that is about to be announced
}

// step is one application of the rules.
type step struct {
	rules
	moment
	*memory
	live   map[string]*board.Session
	alerts []Alert
	next   time.Time
}

// apply brings the memory up to a moment. It returns what to send, and when to
// apply the rules again if the board stays as it is: zero for never.
func (r rules) apply(m *memory, at moment) (alerts []Alert, next time.Time) {
	if m.Waits == nil {
		m.Waits = map[string]*wait{}
	}
	if m.Turns == nil {
		m.Turns = map[string]*turn{}
	}
	if m.working == nil {
		m.working = map[string]worker{}
	}
	at.board = current(at.board)
	st := &step{rules: r, moment: at, memory: m, live: map[string]*board.Session{}}
	for i := range at.board.Sessions {
		if s := &at.board.Sessions[i]; s.State != board.Ended {
			st.live[keyOf(s)] = s
		}
	}
	// A new kind of alert is one more line here.
	st.followWaits()
	st.announceWaits()
	st.followTurns()
	st.followCrashes()
	st.followLeftovers()
	st.followHealth()
	st.followLimits()
	return st.alerts, st.next
}

// current leaves out what hosts that are out of reach last said: it is no ground for an alert.
func current(b *board.Board) *board.Board {
	if !slices.ContainsFunc(b.Hosts, func(h board.Host) bool { return h.Reach != board.Connected }) {
		return b
	}
	return b.Filter(func(s *board.Session) bool { return !s.Stale })
}

// away reports whether a host is known, and cannot tell how its sessions are.
func (st *step) away(host string) bool {
	h := st.board.Host(host)
	return h != nil && h.Reach != board.Connected
}

// toldApart returns a session under a label that names its agent too, if another agent's session has the same one.
func (st *step) toldApart(s *board.Session) *board.Session {
	for _, other := range st.live {
		if other.Host == s.Host && other.Agent != s.Agent && labelOf(other) == labelOf(s) {
			named := *s
			named.Name = labelOf(s) + " (" + s.Agent + ")"
			return &named
		}
	}
	return s
}

func (st *step) send(a Alert) { st.alerts = append(st.alerts, a) }

// reached reports whether a time has come, and otherwise books a step for it.
func (st *step) reached(at time.Time) bool {
	if !st.now.Before(at) {
		return true
	}
	st.next = sooner(st.next, at)
	return false
}

// sooner takes the zero time as never.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// unreadable reports whether a session may be missing only because a read failed.
func (st *step) unreadable(host, agent string) bool {
	if st.away(host) {
		return true
	}
	for _, p := range st.board.Problems {
		if p.Host == host && (p.Source == agent || p.Source == "processes") {
			return true
		}
	}
	return false
}
