package web

import (
	"bytes"
	"reflect"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/wire"
)

// snapshot is a board, encoded in parts that can be compared.
type snapshot struct {
	at           string
	surroundings jsontext.Value
	order        []string
	sessions     map[string]encodedSession
	event        []byte // see whole
}

type encodedSession struct {
	from *board.Session
	json jsontext.Value
}

// members is an object whose values are encoded already.
type members map[string]jsontext.Value

// snapshotOf encodes only the sessions that differ from the last snapshot, which may be nil.
func snapshotOf(b *board.Board, quietUntil time.Time, quiet bool, last *snapshot) (s *snapshot, err error) {
	s = &snapshot{at: b.At.UTC().Format(time.RFC3339), order: make([]string, len(b.Sessions)), sessions: make(map[string]encodedSession, len(b.Sessions))}
	for i := range b.Sessions {
		encoded := encodedSession{from: &b.Sessions[i]}
		id := encoded.from.ID
		if last != nil && reflect.DeepEqual(last.sessions[id].from, encoded.from) {
			encoded.json = last.sessions[id].json
		} else if encoded.json, err = wire.Marshal(wire.FromLiveSession(encoded.from)); err != nil {
			return nil, err
		}
		s.order[i], s.sessions[id] = id, encoded
	}
	s.surroundings, err = wire.Marshal(wire.FromSurroundings(b, quietUntil, quiet))
	return s, err
}

// whole returns the event that has all of the board. It is put together once, and only if a stream needs it.
func (s *snapshot) whole() []byte {
	if s.event == nil {
		sessions := make([][]byte, len(s.order))
		for i, id := range s.order {
			sessions[i] = s.sessions[id].json
		}
		keys := bytes.TrimPrefix(s.surroundings, []byte("{"))
		s.event = event("board", []byte(`{"generated_at":"`+s.at+`","sessions":[`), bytes.Join(sessions, []byte(",")), []byte("],"), keys)
	}
	return s.event
}

type change struct {
	At           string             `json:"generated_at"`
	Changed      map[string]members `json:"changed,omitempty"`
	Order        *[]string          `json:"order,omitzero"`
	Surroundings members            `json:",embed"` //nolint:staticcheck // it does not know this library's option
}

// changeSince returns the event that brings a page from an earlier snapshot to this one, or nil if they are alike.
func (s *snapshot) changeSince(last *snapshot) ([]byte, error) {
	surroundings, err := changedMembers(last.surroundings, s.surroundings)
	if err != nil {
		return nil, err
	}
	c := change{At: s.at, Changed: map[string]members{}, Surroundings: surroundings}
	for id, session := range s.sessions {
		keys, err := changedMembers(last.sessions[id].json, session.json)
		if err != nil {
			return nil, err
		}
		if len(keys) > 0 {
			c.Changed[id] = keys
		}
	}
	if !slices.Equal(s.order, last.order) {
		c.Order = &s.order
	}
	if len(c.Changed)+len(c.Surroundings) == 0 && c.Order == nil {
		return nil, nil
	}
	data, err := wire.Marshal(c)
	return event("change", data), err
}

// changedMembers compares two objects that have the same keys. before may be nil.
func changedMembers(before, after jsontext.Value) (members, error) {
	if bytes.Equal(before, after) {
		return nil, nil
	}
	var old, changed members
	if err := json.Unmarshal(after, &changed); err != nil || before == nil {
		return changed, err
	}
	err := json.Unmarshal(before, &old)
	for key, value := range old {
		if bytes.Equal(value, changed[key]) {
			delete(changed, key)
		}
	}
	return changed, err
}
