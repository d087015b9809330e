package agent

import (
	"bytes"
	"fmt"
	"maps"
	"time"

	"github.com/tailscale/hujson"

	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/text"
)

const (
	// racy is how long after a write the file could be written again without its stamp changing.
	racy = 50 * time.Millisecond
	// rewriteTime is ample for an agent to finish a write that we have met halfway.
	rewriteTime = 2 * time.Millisecond
)

// Document is a small JSON file that an agent rewrites whole.
type Document[T any] struct {
	Value  *T        // the last good one; nil if there has been none
	At     time.Time // when that was written
	Stamp  files.Stamp
	Damage string // what is wrong with the file now

	used bool
}

// Line is a Document's field that holds someone's words. It is made safe as it
// is read, so that no secret reaches the cache.
type Line string

// UnmarshalText implements encoding.TextUnmarshaler.
func (l *Line) UnmarshalText(words []byte) error {
	*l = Line(text.Line(string(words), MaxLine))
	return nil
}

// Documents holds the files that a reader follows, by path.
type Documents[T any] map[string]*Document[T]

// Read brings a file up to date. A missing file gives an empty Document.
func (docs *Documents[T]) Read(pass *Pass, path string) Document[T] {
	stamp, err := pass.Files.Stat(path)
	if files.Missing(err) {
		return Document[T]{}
	}
	doc := (*docs)[path]
	if doc == nil {
		if *docs == nil {
			*docs = Documents[T]{}
		}
		doc = new(Document[T])
		(*docs)[path] = doc
	}
	doc.used = true
	if err == nil && stamp == doc.Stamp {
		return *doc
	}

	fresh := time.Since(stamp.ModTime()).Abs() < racy
	value, err := load[T](path)
	if err != nil && fresh {
		time.Sleep(rewriteTime)
		value, err = load[T](path)
	}
	doc.Stamp, doc.Damage = files.Stamp{}, ""
	switch {
	case files.Missing(err):
		return Document[T]{}
	case err != nil:
		doc.Damage = err.Error()
	case fresh:
		doc.Value, doc.At = value, stamp.ModTime()
	default:
		doc.Value, doc.At, doc.Stamp = value, stamp.ModTime(), stamp
	}
	return *doc
}

// load decodes the first value in a file: one that is rewritten in place can
// still have the end of a longer version behind it.
func load[T any](path string) (*T, error) {
	data, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	value, err := decode[T](path, data)
	if err != nil {
		if err := skim.CheckDepth(data); err != nil {
			return nil, fmt.Errorf("%s %w", path, err)
		}
		// Settings may have comments and trailing commas.
		if plain, looseErr := hujson.Standardize(data); looseErr == nil {
			return decode[T](path, plain)
		}
	}
	return value, err
}

func decode[T any](path string, data []byte) (*T, error) {
	first := skim.New(data).Raw()
	if len(first) == 0 || first[0] != '{' && first[0] != '[' {
		return nil, fmt.Errorf("%s is empty, half-written or not JSON", path)
	}
	value := new(T)
	if err := skim.Decode(first, value); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}

// Sweep forgets the files that were not read since the last Sweep.
func (docs *Documents[T]) Sweep() {
	maps.DeleteFunc(*docs, func(_ string, doc *Document[T]) bool { return !spare(&doc.used) })
}
