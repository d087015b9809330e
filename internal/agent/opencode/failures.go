package opencode

import (
	"slices"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/sqlite"
)

// failedCalls counts back through a turn's requests, as far as a call that worked.
func (r *reading) failedCalls(requests []message) (failed int, err error) {
	worked := false
	for _, m := range slices.Backward(requests) {
		err = r.tx.Query(partsOf+" DESC", func(row sqlite.Row) {
			switch statusOf(skim.New(row.Bytes(2)).Find("state")) {
			case board.CallDone:
				worked = true
			case board.CallFailed:
				if !worked {
					failed++
				}
			}
		}, m.id)
		if worked || err != nil {
			break
		}
	}
	return failed, err
}
