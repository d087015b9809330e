package codex

import (
	"time"

	"github.com/flocktop/flocktop/internal/skim"
)

// envelope is the outside of a rollout's line: {timestamp, ordinal, type, payload}. The oldest formats have no payload.
type envelope struct {
	kind    []byte
	at      time.Time
	early   bool // its ordinal is below the first that counts
	wrapped bool
	payload skim.Cursor
}

// read stops before the payload. That begins with what it is too, so most lines are left after a few bytes.
func (e *envelope) read(line []byte, firstOrdinal int64) error {
	c := skim.New(line)
	for name := range c.Members() {
		switch string(name) {
		case "timestamp":
			e.at = c.Time()
		case "ordinal":
			e.early = c.Count() < firstOrdinal
		case "type":
			e.kind = c.Word()
		case "payload":
			e.payload, e.wrapped = *c, true
		}
		if e.wrapped && e.kind != nil {
			break
		}
	}
	return c.Err()
}
