package agent

import (
	"bytes"
	"fmt"

	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/usage"
)

// Accountant is an Agent whose model responses go into the usage ledger.
//
// The ledger finds the files, keeps the read positions and counts each response
// once. So a clerk reports whatever it meets, repeats included, and needs no set of ids.
type Accountant interface {
	// Homes returns its home folders, as Observe would find them. Only Books is given them, so they may name stores instead.
	Homes(pass *Pass) []string
	// Books says where in a home the responses are. It reads nothing.
	Books(home string) []Book
}

// Book is a folder that holds records of responses.
type Book struct {
	Folder string
	Depth  int      // how many levels of folders lie below it
	Skip   []string // the names of folders that hold none
	// Index is how many of those levels hold only folders, as a year holds months.
	Index int
	// Clerk returns a new LineClerk or FileClerk for a file, or nil if it is of no interest.
	Clerk func(path string) Clerk
}

// Clerk reads one file. Clerks of different files run at the same time.
type Clerk interface {
	// Place points to what the clerk needs to go on later, or is nil. It is kept
	// as JSON, from one version of flocktop to the next: keep it small, and free of text.
	Place() any
}

// LineClerk reads a JSONL file. If the file is rewritten, a new clerk starts over.
type LineClerk interface {
	Clerk
	// Add takes the next line, which it must not keep.
	Add(line []byte, to Entries)
}

// FileClerk reads a file whenever it has changed: a document, an archive, or a
// SQLite database, whose write-ahead log counts as part of it.
type FileClerk interface {
	Clerk
	// Read need not report again what it did before its Place.
	Read(to Entries) error
}

// Entries takes what a clerk finds.
type Entries interface {
	Response(r Response)
	Account(a Account)
}

// Response is one record of a model response. Of those with the same ID, the
// one with the most tokens has the final figures.
type Response struct {
	usage.Reply
	// ID is only read during the call. Without one, the time and the counts tell responses apart.
	ID      []byte
	Session string // the agent's own id for the session or subagent
	// Copied means that another session made it. It counts here only until that one is read.
	Copied bool
}

// Account describes a session. An empty field leaves what is known.
type Account struct {
	Session string
	Parent  string // the session that a subagent's responses count for
	Cwd     string
	Title   string
	Prompt  string // stands in for a title; the first is kept
}

// ReadJSON decodes a small document, for a clerk. An empty one is being rewritten, and holds nothing.
func ReadJSON[T any](path string) (value T, err error) {
	data, err := files.Read(path)
	if err != nil || len(data) == 0 {
		return value, err
	}
	if skim.Decode(bytes.TrimPrefix(data, []byte("\ufeff")), &value) != nil {
		return *new(T), fmt.Errorf("%s is half-written or damaged", path)
	}
	return value, nil
}
