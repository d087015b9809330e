// Package bus joins machines through a NATS server.
//
//	watch ─► Publisher ─► a key-value bucket ─► Subscriber ─► fleet.Fleet
//	             ▲                                  │
//	             └─────── requests and replies ─────┘
//
// Each host has a key for each session, and a head that lists those keys and is its
// heartbeat. Requests are plain messages, which the server neither keeps nor repeats.
package bus

import (
	"time"

	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/fleet"
)

// Source names the fleet in a board's problems.
const Source = "fleet"

// keyLife is how long the server keeps a key. It is longer than rewrite and drop together.
const keyLife = 2 * time.Hour

// pace is every length of time that matters. Tests have a quicker one.
type pace struct {
	progress time.Duration // the least between two reports of a turn's progress
	beat     time.Duration // the most between two heads
	rewrite  time.Duration // the most between two writes of a row
	stale    time.Duration // the silence after which a host is out of reach
	drop     time.Duration // and after which it leaves the board
	linger   time.Duration // how long a host that has left stays, in case it is only restarting
	ticket   time.Duration // how long a request may take to arrive
	patience time.Duration // how long the server or a host may say nothing when asked
	slow     time.Duration // how long the first reading may take before that is a problem
	standBy  time.Duration // between two looks at the watcher that publishes, by one that does not

	firstRetry, lastRetry time.Duration
}

func usualPace() pace {
	return pace{
		progress: 5 * time.Second, beat: 15 * time.Second, rewrite: 30 * time.Minute,
		stale: 45 * time.Second, drop: time.Hour, linger: time.Minute,
		ticket: 5 * time.Second, patience: 5 * time.Second, slow: fleet.Patience - 300*time.Millisecond,
		standBy: time.Second, firstRetry: 250 * time.Millisecond, lastRetry: 10 * time.Second,
	}
}

// Member is this machine, as a fleet knows it.
type Member struct {
	settings config.Fleet
	name     string
	subjects subjects
	now      func() time.Time
	pace     pace
}

// Join returns a Member that has connected to nothing yet.
func Join(settings config.Fleet, hostname string, now func() time.Time) *Member {
	return &Member{settings: settings, name: settings.NameOr(hostname), subjects: subjects(settings.Bucket), now: now, pace: usualPace()}
}

// allows is the most that boards may ask of this machine.
func (m *Member) allows() fleet.Access {
	switch {
	case !m.settings.ShareText:
		return fleet.ReadsFigures
	case !m.settings.AcceptActions:
		return fleet.ReadsText
	}
	return fleet.Acts
}
