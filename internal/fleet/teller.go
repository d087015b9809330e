package fleet

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// Teller turns a host's boards into updates that hold only what has changed. Its first is Whole.
type Teller struct {
	Version         string // of this flocktop
	Alias, Identity string // see Rest

	told map[string]*board.Session
	rest Rest
}

// Tell returns what has changed since the last board. It leaves out what came from other hosts.
func (t *Teller) Tell(b *board.Board, now time.Time) Update {
	u := Heartbeat(now)
	u.Whole = t.told == nil
	current := make(map[string]*board.Session, len(b.Sessions))
	overfull := false
	for i := range b.Sessions {
		s := &b.Sessions[i]
		if s.Remote || current[s.ID] != nil {
			continue
		}
		// The board's order puts last what matters least, which the other side cannot tell from single changes.
		if overfull = len(current) == maxSessions; overfull {
			break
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
		Identity:  t.Identity,
		Leftovers: slices.DeleteFunc(slices.Clone(b.Leftovers), func(l board.Leftover) bool { return b.Host(l.Host) != nil }),
		Limits:    slices.DeleteFunc(slices.Clone(b.Limits), func(l board.Limit) bool { return b.Host(l.Host) != nil }),
		Problems:  slices.DeleteFunc(slices.Clone(b.Problems), func(p board.Problem) bool { return b.Host(p.Host) != nil }),
	}
	if overfull {
		rest.Problems = append(rest.Problems, board.Problem{Source: "sessions", Message: fmt.Sprintf("only the first %d are listed", maxSessions)})
	}
	if u.Whole || !reflect.DeepEqual(rest, t.rest) {
		u.Rest = &rest
	}
	t.told, t.rest = current, rest
	return u
}

// Heartbeat is an update that tells only that the host is there, and its clock.
func Heartbeat(now time.Time) Update { return Update{Protocol: Protocol, Sent: now} }
