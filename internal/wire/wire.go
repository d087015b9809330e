// Package wire is the JSON that flocktop prints. It is a contract: keys may be
// added, but never renamed or removed. It has its own types, so that a change
// to the board's cannot break a script.
package wire

import (
	"io"
	"math"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Schema is the version of the contract.
const Schema = 1

// Write prints a value and a newline: indented for a person, else on one line.
func Write[T any](w io.Writer, value T, indent bool) error {
	data, err := json.Marshal(value, writeOptions(indent)...)
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return err
}

// Marshal returns a value as one line, with no newline.
func Marshal[T any](value T) ([]byte, error) { return json.Marshal(value, writeOptions(false)...) }

func writeOptions(indent bool) []json.Options {
	options := []json.Options{json.FormatNilSliceAsNull(true), json.Deterministic(true), jsontext.AllowInvalidUTF8(true)}
	if indent {
		options = append(options, jsontext.WithIndent("  "))
	}
	return options
}

// known turns a zero value, which the board uses for "not known", into null.
func known[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func moment(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Format(time.RFC3339))
}

func tenths(percent *float64) *float64 {
	if percent == nil {
		return nil
	}
	return new(math.Round(*percent*10) / 10)
}

// each converts a list. nil, which means "could not be read", stays nil.
func each[From, To any](list []From, convert func(*From) To) []To {
	if list == nil {
		return nil
	}
	return all(list, convert)
}

// all converts a list that is always known, so none is an empty list.
func all[From, To any](list []From, convert func(*From) To) []To {
	converted := make([]To, len(list))
	for i := range list {
		converted[i] = convert(&list[i])
	}
	return converted
}
