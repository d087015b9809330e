package bus

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/fleet"
)

var (
	errLeft      = errors.New("its `flocktop watch` has stopped")
	errForgotten = errors.New("it has not published since the server lost its keys")
)

// peer turns one host's keys into updates.
type peer struct {
	*Member
	name string
	to   fleet.Receiver

	head    head      // the last one, of this reading or an earlier
	heardAt time.Time // when that was written, by our clock
	shown   bool      // the receiver has the host
	current bool      // and does not take it for stale

	// These are of this reading.
	hasHead  bool
	told     map[string]string // the session in each row that the receiver has; nil until it has been told
	held     map[string]heldRow
	heldSize int
}

// heldRow waits for a head that lists it.
type heldRow struct {
	data    []byte
	written time.Time
}

func (p *peer) startOver() {
	p.hasHead, p.told, p.held, p.heldSize = false, nil, map[string]heldRow{}, 0
}

func (p *peer) takeHead(data []byte, written time.Time, caughtUp bool) {
	h, err := fleet.Decode[head](data)
	if err != nil || h.Protocol == 0 || len(h.Rows) > maxRows || h.Protocol == fleet.Protocol && !config.IsFleetName(h.Run) {
		return
	}
	slices.Sort(h.Rows)
	p.head, p.heardAt, p.hasHead = h, written, true
	if caughtUp || p.complete() {
		p.tell(true)
	}
}

func (p *peer) takeRow(id string, data []byte, written time.Time, caughtUp bool) {
	p.release(id)
	if len(p.held) >= 2*maxRows || p.heldSize+len(data) > fleet.MaxMessage {
		return
	}
	p.held[id] = heldRow{data, written}
	p.heldSize += len(data)
	switch {
	case p.told != nil && p.current && p.lists(id):
		p.tell(false)
	case !caughtUp && p.complete(): // a large fleet appears host by host
		p.tell(true)
	}
}

func (p *peer) release(id string) {
	p.heldSize -= len(p.held[id].data)
	delete(p.held, id)
}

func (p *peer) lists(id string) bool {
	_, listed := slices.BinarySearch(p.head.Rows, id)
	return listed
}

func (p *peer) complete() bool {
	return p.hasHead && !slices.ContainsFunc(p.head.Rows, func(id string) bool { return p.held[id].data == nil })
}

// catchUp tells of a host whose rows are not all there, now that no more are coming.
func (p *peer) catchUp() {
	if !p.hasHead {
		p.lose(errForgotten)
	} else if p.told == nil {
		p.tell(true)
	}
}

// tell passes on the rows that the head lists, and perhaps the host's clock.
func (p *peer) tell(withClock bool) {
	if p.head.Left {
		p.lose(errLeft)
		return
	}
	silence := p.now().Sub(p.heardAt)
	if silence > p.pace.drop {
		return
	}
	u := p.changes()
	if withClock && !p.head.Sent.IsZero() {
		u.Sent = p.head.Sent.Add(silence)
	}
	if p.shown, p.current = true, silence <= p.pace.stale; p.current {
		p.to.Update(p.name, u)
	} else {
		p.to.Recall(p.name, u, p.heardAt, p.silent())
	}
}

func (p *peer) changes() fleet.Update {
	u := fleet.Update{Protocol: p.head.Protocol, Whole: p.told == nil}
	if u.Whole {
		p.told = map[string]string{}
	}
	for id, session := range p.told {
		if !p.lists(id) {
			u.Gone = append(u.Gone, session)
			delete(p.told, id)
		}
	}
	for id, held := range p.held {
		if !p.lists(id) {
			continue
		}
		p.release(id)
		r, err := fleet.Decode[row](held.data)
		switch r.markReadOnly(p.head.Allows != fleet.Acts); {
		case err != nil:
		case r.Session != nil && len(r.Session.ID) <= maxID:
			if was, ok := p.told[id]; ok && was != r.Session.ID {
				u.Gone = append(u.Gone, was)
			}
			p.told[id], u.Sessions = r.Session.ID, append(u.Sessions, *r.Session)
		case r.Rest != nil:
			u.Rest = r.Rest
		}
	}
	if len(p.held) == 0 && len(u.Sessions) > 1 {
		p.held = map[string]heldRow{} // a map never shrinks
	}
	return u
}

func (p *peer) silent() error {
	return fmt.Errorf("it has published nothing for over %v", p.pace.stale)
}

func (p *peer) lose(why error) {
	if p.current = false; p.shown {
		p.to.Stale(p.name, why)
	}
}

// sweep does what time alone brings about, and reports whether the host is to be forgotten.
func (p *peer) sweep(now time.Time) (gone bool) {
	silence := now.Sub(p.heardAt)
	if p.current && silence > p.pace.stale {
		p.lose(p.silent())
	}
	for id, held := range p.held {
		if now.Sub(held.written) > p.pace.stale && !p.lists(id) && p.hasHead {
			p.release(id)
		}
	}
	expired := silence > p.pace.drop || p.head.Left && (silence > p.pace.linger || len(p.told) == 0 && p.told != nil)
	if expired && p.shown {
		p.to.Gone(p.name)
		p.shown, p.told = false, nil
	}
	// Rows that have just come are the start of its return.
	return expired && !slices.ContainsFunc(slices.Collect(maps.Values(p.held)), func(r heldRow) bool { return now.Sub(r.written) <= p.pace.stale })
}
