package fleet

import (
	"fmt"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/text"
)

// These bound what one host can make us hold.
const (
	maxSessions = 2000
	maxHeld     = 16 << 20 // bytes, for its sessions, and again for the rest
)

// member is what is known of one host. All of it has been cleaned.
type member struct {
	board.Host
	via      int // the index of its transport
	clock    clock
	heardAt  time.Time
	sessions map[string]held // by the host's own id
	size     int
	rest     Rest
	overfull bool // something that it sent was left out
}

// held is a session that never changes again, as boards share its parts.
type held struct {
	*board.Session
	size int
}

func (m *member) cleaner() *cleaner { return &cleaner{host: m.Name, ahead: m.Ahead} }

// isTwinOf reports whether a host is the same machine as one that claims its name as an Alias.
// The claim alone is enough only if the host has no Identity, as with an older flocktop.
func (m *member) isTwinOf(claimant *member) bool {
	return claimant.via < m.via && (m.rest.Identity == "" || m.rest.Identity == claimant.rest.Identity)
}

// take applies an update, and reports whether the board is another for it.
func (m *member) take(u *Update, now time.Time) (changed bool) {
	if err := CheckProtocol(u.Protocol); err != nil {
		return m.lose(err)
	}
	changed = !u.Empty() || m.Reach != board.Connected
	m.Reach, m.Problem, m.HeardAt, m.heardAt = board.Connected, "", time.Time{}, now
	if u.Whole || m.sessions == nil {
		m.sessions, m.size, m.rest, m.overfull = map[string]held{}, 0, Rest{}, false
	}
	if ahead := m.clock.read(u.Sent, now); ahead != m.Ahead {
		m.shift(ahead)
		changed = true
	}
	for _, id := range u.Gone {
		m.drop(id)
	}
	for i := range u.Sessions {
		m.hold(u.Sessions[i])
	}
	if u.Rest != nil {
		c := m.cleaner()
		if c.rest(u.Rest); c.size > maxHeld {
			u.Rest, m.overfull = &Rest{}, true
		}
		m.rest, m.Version = *u.Rest, text.Line(u.Rest.Version, 60)
	}
	return changed
}

func (m *member) drop(id string) {
	m.size -= m.sessions[id].size
	delete(m.sessions, id)
}

func (m *member) hold(s board.Session) {
	c := m.cleaner()
	c.session(&s)
	id := s.HostID()
	switch m.drop(id); {
	case id == "":
	case len(m.sessions) >= maxSessions || m.size+c.size > maxHeld:
		m.overfull = true
	default:
		m.sessions[id] = held{&s, c.size}
		m.size += c.size
	}
}

// shift corrects what is held for a clock that has been set.
func (m *member) shift(ahead time.Duration) {
	c := cleaner{host: m.Name, ahead: ahead - m.Ahead}
	for id, old := range m.sessions {
		s := copyOf(*old.Session)
		c.clean(&s)
		m.sessions[id] = held{&s, old.size}
	}
	m.rest, m.Ahead = copyOf(m.rest), ahead
	c.clean(&m.rest)
}

// copyOf shares nothing with the value, unless that cannot travel.
func copyOf[T any](value T) T {
	data, _ := Encode(value)
	if copied, err := Decode[T](data); err == nil {
		return copied
	}
	return value
}

// lose marks the host as out of reach, and reports whether that is news.
func (m *member) lose(why error) bool {
	const longest = 400
	was := m.Host
	m.Reach, m.Problem, m.HeardAt = board.Unreachable, text.Line(why.Error(), longest), m.heardAt
	return m.Host != was
}

// shown returns a session as the board has it, which is a marked copy while the host is away.
func (m *member) shown(s *board.Session) *board.Session {
	if m.Reach == board.Connected {
		return s
	}
	stale := *s
	if stale.Stale = true; s.Prompt != nil {
		stale.Prompt = new(*s.Prompt)
		stale.Prompt.Answerable = false
	}
	return &stale
}

// addTo adds all but the sessions.
func (m *member) addTo(b *board.Board) {
	b.Hosts = append(b.Hosts, m.Host)
	for _, l := range m.rest.Leftovers {
		l.Stale = m.Reach != board.Connected
		b.Leftovers = append(b.Leftovers, l)
	}
	b.Limits = append(b.Limits, m.rest.Limits...)
	problem := func(message string) {
		b.Problems = append(b.Problems, board.Problem{Host: m.Name, Source: board.HostSource, Message: message})
	}
	if m.Reach == board.Unreachable {
		problem(m.Problem)
		return
	}
	b.Problems = append(b.Problems, m.rest.Problems...)
	if m.overfull {
		problem(fmt.Sprintf("it sent more than %d sessions or %d MiB, and some is left out", maxSessions, maxHeld>>20))
	}
}
