package store

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/files"
)

// recordFormat goes up only when older versions would misread a record.
const recordFormat = 1

// Record is the path of a small value in the state folder. It is written
// whole, so the last writer wins and no lock is needed.
type Record[T any] string

type envelope[T any] struct {
	Format int `json:"format"`
	Value  T   `json:"value"`
}

// Read returns the value; its zero if there is no file yet.
func (r Record[T]) Read() (T, error) {
	var (
		none T
		kept envelope[T]
	)
	data, err := files.Read(string(r))
	if files.Missing(err) {
		return none, nil
	}
	if err != nil {
		return none, err
	}
	if err := json.Unmarshal(data, &kept); err != nil {
		return none, fmt.Errorf("%s is damaged; delete it: %w", r, err)
	}
	if kept.Format != recordFormat {
		return none, fmt.Errorf("%s has format %d, and this flocktop knows format %d: upgrade it", r, kept.Format, recordFormat)
	}
	return kept.Value, nil
}

// Write replaces the value in one step.
func (r Record[T]) Write(value T) error {
	data, err := json.Marshal(envelope[T]{recordFormat, value},
		json.Deterministic(true), json.OmitZeroStructFields(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return replace(string(r), append(data, '\n'), false)
}
