// Package story reads what happened in a session, from its end backwards.
//
// An agent turns each record of its store into entries and results. This package
// joins those, makes their text safe, and cuts them into pages. It keeps nothing
// between two calls, so any goroutine may make one.
package story

import (
	"context"

	"github.com/flocktop/flocktop/internal/board"
)

// Source is a story as an agent stores it: records, at positions that rise. It serves one call.
//
// OpenLines and OpenRewritten give the Sources for JSONL files, and Loaded is the one for a store that must be read whole.
type Source interface {
	Extent(ctx context.Context) (Extent, error)
	// Backward fills rec with each record from position from up to to, last first,
	// and calls yield with its position, until that returns false.
	Backward(ctx context.Context, from, to int64, rec *Record, yield func(at int64) bool) error
	// Forward does so from the first record on. It may leave out those whose stored bytes sift refuses.
	Forward(ctx context.Context, sift func(stored []byte) bool, rec *Record, yield func() bool) error
	Close() error
}

// Extent is how much a Source holds.
type Extent struct {
	End int64 // the position after the last record
	// Edition changes when positions no longer mean what they did.
	Edition uint64 `json:",omitzero"`
	// Revision changes when a record before End may have been edited.
	Revision uint64 `json:",omitzero"`
}

// Record is what one line or row tells. Its text may be of any length, and is not yet safe.
type Record struct {
	Entries []board.Entry
	Results []board.CallResult
	// Capacity is how many subagents may run at once, if the record says.
	Capacity *int
	// Brief is set by the reader when the output of tools is not wanted, and need not be decoded.
	Brief bool
}

// Add appends an entry.
func (r *Record) Add(e board.Entry) { r.Entries = append(r.Entries, e) }

// Tell appends a result.
func (r *Record) Tell(result board.CallResult) { r.Results = append(r.Results, result) }

// Reset empties the record for the next one.
func (r *Record) Reset() { r.Entries, r.Results, r.Capacity = r.Entries[:0], r.Results[:0], nil }

func (r *Record) copyTo(rec *Record) {
	rec.Reset()
	rec.Entries, rec.Results, rec.Capacity = append(rec.Entries, r.Entries...), append(rec.Results, r.Results...), r.Capacity
}
