// Package fleet puts other hosts' sessions on this machine's board, and acts on them there.
//
//	a host:   Boards ─► Teller ─► Updates ─┐               ┌─► Fleet ─► the joined Board
//	                                       ├─ a Transport ─┤
//	          control ◄─ Host ◄─ Requests ─┘               └── Fleet, as a control.Control
//
// A host tells only of its own sessions, so there are no loops. It makes every safety check
// itself, and the board trusts nothing that it sends.
package fleet

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/flocktop/flocktop/internal/board"
)

// Protocol changes only if an older flocktop would misread a message. Adding a field does not change it.
// The board's types travel under the names of their fields, which a test pins.
const Protocol = 1

// Update is what has changed on a host. With nothing but its first two fields, it is a heartbeat.
// Its parts may travel apart: a transport can make an Update of each session.
type Update struct {
	Protocol int
	// Sent is the host's clock at the moment that the update arrives, but for the time in transit.
	// A transport that replays an old update adds its age, or leaves this zero.
	Sent time.Time

	Whole    bool            // it replaces all that the host has told before
	Sessions []board.Session // new or changed
	Gone     []string        // the ids of sessions that are no longer on the host's board
	Rest     *Rest           // nil if it has not changed
}

// Rest is all that travels of a board but its sessions.
type Rest struct {
	Version string // of the host's flocktop
	Alias   string // its name in a later transport, where it would be shown again
	// Identity is a random text that the host tells by every transport, and that no other host can read.
	// It proves an Alias: without it, a host could hide another by claiming its name.
	Identity string

	Leftovers []board.Leftover
	Limits    []board.Limit
	Problems  []board.Problem
}

// Empty reports whether the update tells of no change.
func (u *Update) Empty() bool { return !u.Whole && len(u.Sessions)+len(u.Gone) == 0 && u.Rest == nil }

// CheckProtocol names the side that is behind. theirs is a host's.
func CheckProtocol(theirs int) error {
	switch {
	case theirs > Protocol:
		return fmt.Errorf("its flocktop is too new for this one (protocol %d, not %d): update this one", theirs, Protocol)
	case theirs < Protocol:
		return fmt.Errorf("its flocktop is too old for this one (protocol %d, not %d): update it", theirs, Protocol)
	}
	return nil
}

// These bound a message. An empty object is two bytes to send and a whole struct to hold, so objects are counted too.
const (
	MaxMessage = 16 << 20
	maxObjects = 100_000
	maxNesting = 100
)

// ErrTooLarge means that a message is beyond the bounds.
var ErrTooLarge = errors.New("the message is too large")

func format() json.Options {
	return json.JoinOptions(json.OmitZeroStructFields(true), json.FormatNilSliceAsNull(true), json.Deterministic(true),
		jsontext.AllowInvalidUTF8(true), jsonv1.FormatDurationAsNano(true))
}

// Encode returns a message, or a part of one, as a line without its newline.
func Encode[T any](message T) ([]byte, error) {
	data, err := json.Marshal(message, format())
	if err == nil && !withinBounds(data) {
		return nil, ErrTooLarge
	}
	return data, err
}

// Decode reads what Encode wrote, in this version or another: it ignores the fields that it does not know.
func Decode[T any](data []byte) (message T, err error) {
	if !withinBounds(data) {
		return message, ErrTooLarge
	}
	err = json.Unmarshal(data, &message, format())
	return message, err
}

func withinBounds(data []byte) bool {
	// Any item of a list may become a struct, even a null.
	var objects, nesting int
	var inList [maxNesting + 1]bool
	for i, quoted := 0, false; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '{', c == '[':
			if nesting++; nesting > maxNesting {
				return false
			}
			inList[nesting] = c == '['
		case c == '}', c == ']':
			nesting = max(nesting-1, 0)
		case c == ',' && inList[nesting]:
			objects++
		}
	}
	return len(data) <= MaxMessage && objects <= maxObjects
}
