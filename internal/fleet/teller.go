package fleet

import (
	"reflect"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// Teller turns a host's boards into updates that hold only what has changed. Its first is Whole.
type Teller struct {
	Version string // of this flocktop
	Alias   string // see Rest

	told map[string]*board.Session
	rest Rest
}

// Tell returns what has changed since the last board. It leaves out what came from other hosts.
func (t *Teller) Tell(b *board.Board, now time.Time) Update {
	u := Heartbeat(now)
	u.Whole = t.told == nil
	current := make(map[string]*board.Session, len(b.Sessions))
	for i := range b.Sessions {
		s := &b.Sessions[i]
		if s.Remote || current[s.ID] != nil {
			continue
		}
		if current[s.ID] = s; !reflect.DeepEqual(t.told[s.ID], s) {
			u.Sessions = append(u.Sessions, *s)
		}
	}
	for id := range t.told {
		if current[id] == nil {
			u.Gone = append(u.Gone, id)
		}
	}
	slices.Sort(u.Gone)
	rest := Rest{
		Version:   t.Version,
		Alias:     t.Alias,
		Leftovers: slices.DeleteFunc(slices.Clone(b.Leftovers), func(l board.Leftover) bool { return b.Host(l.Host) != nil }),
		Limits:    slices.DeleteFunc(slices.Clone(b.Limits), func(l board.Limit) bool { return b.Host(l.Host) != nil }),
		Problems:  slices.DeleteFunc(slices.Clone(b.Problems), func(p board.Problem) bool { return b.Host(p.Host) != nil }),
	}
	if u.Whole || !reflect.DeepEqual(rest, t.rest) {
		u.Rest = &rest
	}
	t.told, t.rest = current, rest
	return u
}

// Heartbeat is an update that tells only that the host is there, and its clock.
func Heartbeat(now time.Time) Update { return Update{Protocol: Protocol, Sent: now} }
