package ledger

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/tail"
)

// job is a file to read, and where the last read stopped.
type job struct {
	source
	rank   int    // among the files, oldest first
	from   string // a bookmark
	stride int64  // how much of it is read between two bookmarks
}

// bookmark is stored as JSON.
type bookmark struct {
	Position tail.Position
	Place    jsontext.Value `json:",omitzero"`
}

// parcel is some of what a file holds. A file's parcels arrive in order.
type parcel struct {
	*job
	entries  []found
	accounts []agent.Account
	bytes    int64

	// bookmark, if set, lies past these entries and all before them.
	bookmark string
	seal     int64 // 0 unless that is the end of the file
	err      error
}

// found is an entry whose session and kind have no numbers yet.
type found struct {
	entry
	session, model string
	flags          flags
}

// parcelSize bounds the entries and accounts that a reader holds.
const parcelSize = 2048

// reader takes one file through its clerk.
type reader struct {
	parcel
	send func(parcel)
}

func (r *reader) flush() {
	r.send(r.parcel)
	r.parcel = parcel{job: r.job}
}

// Response implements agent.Entries.
func (r *reader) Response(response agent.Response) {
	f := figures{
		response.Input, response.CacheWrite, min(response.CacheWrite1h, response.CacheWrite),
		response.CacheRead, response.Output, response.Stated(),
	}
	if response.Damaged() || f.total() == 0 {
		return
	}
	next := found{
		entry:   entry{id: identify(r.agent, &response), at: response.At.UnixMilli(), copied: response.Copied, figures: f},
		session: response.Session, model: response.Model,
		flags: fast.when(response.Fast) | usOnly.when(response.USOnly) | selfPriced.when(f[stated] > 0),
	}
	if next.at <= 0 {
		next.at = r.stamp.ModTime().UnixMilli()
	}
	if n := len(r.entries); n > 0 && r.entries[n-1].id == next.id && r.entries[n-1].figures == f && r.entries[n-1].copied == next.copied {
		return // the usual repeat, on the next line
	}
	if r.entries = append(r.entries, next); len(r.entries) == parcelSize {
		r.flush()
	}
}

// Account implements agent.Entries.
func (r *reader) Account(account agent.Account) {
	if account.Session == "" || account == (agent.Account{Session: account.Session}) {
		return
	}
	if r.accounts = append(r.accounts, account); len(r.accounts) == parcelSize {
		r.flush()
	}
}

func (r *reader) read(ctx context.Context) {
	clerk, position := r.resume()
	var err error
	switch clerk := clerk.(type) {
	case agent.LineClerk:
		err = r.readLines(ctx, clerk, position)
		if errors.Is(err, tail.ErrReplaced) {
			clerk, _ = r.book.Clerk(r.path).(agent.LineClerk)
			err = r.readLines(ctx, clerk, tail.Position{})
		}
	case agent.FileClerk:
		if err = clerk.Read(r); err == nil {
			r.bytes = r.stamp.Size
			err = r.mark(clerk, tail.Position{}, true)
		}
	}
	if err != nil {
		if !files.Missing(err) {
			r.err = err
		}
		r.flush()
	}
}

// resume starts over if the bookmark is of no use, which costs only time.
func (r *reader) resume() (agent.Clerk, tail.Position) {
	var mark bookmark
	clerk := r.book.Clerk(r.path)
	if r.from == "" {
		return clerk, mark.Position
	}
	err := json.Unmarshal([]byte(r.from), &mark)
	if place := clerk.Place(); err == nil && place != nil {
		err = json.Unmarshal(mark.Place, place)
	}
	if err != nil {
		return r.book.Clerk(r.path), tail.Position{}
	}
	return clerk, mark.Position
}

func (r *reader) readLines(ctx context.Context, clerk agent.LineClerk, position tail.Position) error {
	add := func(line []byte) {
		if tail.Whole(line) {
			clerk.Add(line, r)
		}
	}
	for from, done := int64(0), false; !done && ctx.Err() == nil; from = position.Offset {
		if err := position.ReadSome(r.path, r.stride, add); err != nil {
			return err
		}
		r.bytes, done = position.Offset-from, position.AtEnd()
		if err := r.mark(clerk, position, done); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) mark(clerk agent.Clerk, position tail.Position, done bool) error {
	options := json.JoinOptions(json.OmitZeroStructFields(true), jsontext.AllowInvalidUTF8(true))
	place, err := json.Marshal(clerk.Place(), options)
	if err != nil {
		return err
	}
	data, err := json.Marshal(bookmark{Position: position, Place: place}, options)
	if err != nil {
		return err
	}
	if r.bookmark = string(data); done {
		r.seal = r.source.seal() // as the survey saw it: a later write breaks the seal
	}
	r.flush()
	return nil
}
