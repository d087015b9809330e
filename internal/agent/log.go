package agent

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/tail"
	"github.com/flocktop/flocktop/internal/text"
)

// Fold sums up a JSONL file, line by line. Its exported fields are cached, and
// the result must not depend on how the file was split between reads.
type Fold interface {
	// Add takes the next line, which it must not keep.
	Add(line []byte) error
	// Settle ends a read. Work that only the last lines need is put off until then.
	Settle()
	// Empty reports whether the lines so far told nothing worth showing.
	Empty() bool
}

// UnknownRecordError is what Add returns for a type of record that it does not know.
type UnknownRecordError string

func (e UnknownRecordError) Error() string { return "unknown record type " + string(e) }

// Log is a JSONL file, and what it has said so far.
type Log[F Fold] struct {
	Position tail.Position
	Fold     F
	// Before is what a replaced file had said. It stands until the new one says something.
	Before   *F
	Replaced bool
	Damaged  int      // lines
	Unknown  []string // record types

	used bool
}

// Logs holds the files that a reader follows, by path.
type Logs[F Fold] map[string]*Log[F]

// maxUnknown bounds the unknown record types that are named for one file.
const maxUnknown = 5

// Read brings a file up to date and returns its fold. If the file cannot be
// read, it returns what was known before, and false if nothing was. start makes
// an empty fold; prepare, if set, is called before a fold is given lines.
func (logs *Logs[F]) Read(pass *Pass, path string, start func() F, prepare func(F)) (fold F, ok bool) {
	log, known := (*logs)[path]
	stamp, err := pass.Files.Stat(path)
	if !known {
		log = &Log[F]{Fold: start()}
	}
	if err == nil && (!known || stamp != log.Position.Stamp) {
		err = log.catchUp(path, start, prepare)
	}
	if err != nil && (known || !files.Missing(err)) {
		pass.Problem("%v", err)
	}
	if err != nil && !known {
		return fold, false
	}
	if *logs == nil {
		*logs = Logs[F]{}
	}
	(*logs)[path], log.used = log, true
	log.report(pass, path)
	if log.Before != nil {
		return *log.Before, true
	}
	return log.Fold, true
}

// CanWaitWhile has each write to a file that Read has given read at once, without a pass. There is
// one only if quiet then says that the fold holds news. It is not for a fold that needs preparing.
func (logs Logs[F]) CanWaitWhile(pass *Pass, path string, quiet func(F) bool) {
	if log := logs[path]; log != nil && log.Before == nil {
		pass.Files.CanWaitWhile(path, func() bool {
			err := log.Position.Read(path, log.add)
			log.Fold.Settle()
			return err == nil && quiet(log.Fold)
		})
	}
}

func (log *Log[F]) catchUp(path string, start func() F, prepare func(F)) error {
	read := func() error {
		if prepare != nil {
			prepare(log.Fold)
		}
		defer log.Fold.Settle()
		return log.Position.Read(path, log.add)
	}
	err := read()
	if errors.Is(err, tail.ErrReplaced) {
		before := log.Before
		if !log.Fold.Empty() {
			before = new(log.Fold)
		}
		*log = Log[F]{Fold: start(), Before: before, Replaced: true}
		err = read()
	}
	if !log.Fold.Empty() {
		log.Before = nil
	}
	return err
}

func (log *Log[F]) add(line []byte) {
	err := skim.ErrSyntax
	if tail.Whole(line) {
		err = log.Fold.Add(line)
	}
	if err == nil {
		return
	}
	unknown, ok := errors.AsType[UnknownRecordError](err)
	if !ok {
		log.Damaged++
	} else if kind := text.Line(string(unknown), 40); len(log.Unknown) < maxUnknown && !slices.Contains(log.Unknown, kind) {
		log.Unknown = append(log.Unknown, kind)
	}
}

func (log *Log[F]) report(pass *Pass, path string) {
	switch {
	case log.Before != nil:
		pass.Problem("%s %v, and holds no replies now: showing what it held before", path, tail.ErrReplaced)
	case log.Replaced:
		pass.Note("%s %v, and was read again from its start", path, tail.ErrReplaced)
	}
	if log.Damaged > 0 {
		pass.Note("%s: skipped %s (cut short, or not JSON)", path, text.Count(log.Damaged, "damaged line"))
	}
	if len(log.Unknown) > 0 {
		pass.Note("%s: skipped records of unknown type %q", path, log.Unknown)
	}
	const writeTime = 2 * time.Second
	if stamp := log.Position.Stamp; stamp.Size > log.Position.Offset && pass.Now.Sub(stamp.ModTime()) > writeTime {
		pass.Note("%s: its last line is half-written", path)
	}
}

// Sweep forgets the files that were not read since the last Sweep.
func (logs *Logs[F]) Sweep() {
	maps.DeleteFunc(*logs, func(_ string, log *Log[F]) bool { return !spare(&log.used) })
}

func spare(used *bool) bool {
	was := *used
	*used = false
	return was
}
