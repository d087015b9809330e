package story

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/board"
)

// walk goes back through a story, and joins each call with the results that it has passed.
type walk struct {
	wants   func(*board.Entry) bool // asked before the entry is joined or safe
	brief   bool
	over    bool
	pending []board.CallResult
}

// back passes the wanted entries of each record to yield, last first. They are valid only during the call.
func (w *walk) back(ctx context.Context, source Source, from, to int64, yield func(at int64, entries []board.Entry) bool) error {
	rec := &Record{Brief: w.brief}
	var wanted []board.Entry
	return source.Backward(ctx, from, to, rec, func(at int64) bool {
		for i := range rec.Results {
			cleanResult(&rec.Results[i], w.brief)
		}
		w.expect(rec.Results...)
		wanted = wanted[:0]
		for i, e := range slices.Backward(rec.Entries) {
			isWanted := w.wants(&e)
			if w.join(&e); !isWanted {
				continue
			}
			if cleanText(&e); e.Text != "" || e.Kind != board.EntryPrompt && e.Kind != board.EntryReply {
				e.Key = strconv.FormatInt(at, 10) + "." + strconv.Itoa(i)
				wanted = append(wanted, e)
			}
		}
		return len(wanted) == 0 || yield(at, wanted)
	})
}

func (w *walk) expect(results ...board.CallResult) {
	if len(results) > 0 {
		w.pending = board.Pending(results, w.pending)
	}
}

func (w *walk) join(e *board.Entry) {
	switch {
	case e.Kind == board.EntryTurnEnd, e.Kind == board.EntryInterrupt:
		w.expect(board.CallResult{TurnOver: true})
	case e.Call != nil:
		e.Call = new(cleanCall(*e.Call))
		e.Call.Status = cmp.Or(e.Call.Status, board.CallRunning)
		if w.pending = e.Join(w.pending); w.over && !e.Call.Status.Final() {
			e.Call.Status = board.CallUnfinished
		}
	}
}

// place is what a cursor holds.
type place struct {
	Extent
	Over    bool               `json:",omitzero"`
	Pending []board.CallResult `json:",omitzero"`
}

// ErrCursor means that a cursor is not one that a page gave.
var ErrCursor = errors.New("not a place in this story")

func (p place) cursor() (board.Cursor, error) {
	data, err := json.Marshal(p, json.FormatNilSliceAsNull(true), json.OmitZeroStructFields(true), jsontext.AllowInvalidUTF8(true))
	return board.Cursor(base64.RawURLEncoding.EncodeToString(data)), err
}

func placeOf(cursor board.Cursor) (p place, err error) {
	data, err := base64.RawURLEncoding.DecodeString(string(cursor))
	if err != nil || json.Unmarshal(data, &p) != nil || p.End < 0 {
		return p, ErrCursor
	}
	return p, nil
}

// Page reads one page. over means that nothing of the story runs any more.
func Page(ctx context.Context, source Source, over bool, query board.StoryQuery) (page board.Story, err error) {
	extent, err := source.Extent(ctx)
	if err != nil {
		return page, err
	}
	w := walk{wants: query.Part.Has, over: over}
	from, to := int64(0), extent.End
	if cursor := cmp.Or(query.Before, query.After); cursor != "" {
		known, err := placeOf(cursor)
		switch {
		case err != nil:
			return page, err
		case known.Edition != extent.Edition || known.End > extent.End:
			page.Fresh = true
		case query.Before != "":
			to, w.pending = known.End, known.Pending
		case known.Revision != extent.Revision || known.Over != over:
			page.Fresh = true
		default:
			from = known.End
		}
	}
	reached := from
	err = w.back(ctx, source, from, to, func(at int64, entries []board.Entry) bool {
		if page.Entries = append(page.Entries, entries...); query.Limit > 0 && len(page.Entries) >= query.Limit {
			reached = at
			return false
		}
		return true
	})
	if err != nil {
		return board.Story{}, err
	}
	slices.Reverse(page.Entries)
	if reached > from {
		page.Fresh = page.Fresh || query.After != ""
		page.Older, err = place{Extent: Extent{End: reached, Edition: extent.Edition}, Pending: w.pending}.cursor()
	} else if from > 0 {
		page.Late = w.pending
	}
	if extent.End = to; err == nil {
		page.Newer, err = place{Extent: extent, Over: over}.cursor()
	}
	return page, err
}
