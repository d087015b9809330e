package wire

import "github.com/flocktop/flocktop/internal/board"

// Found is what `search --json` prints.
type Found struct {
	Schema   int       `json:"schema"`
	Sessions []Hit     `json:"sessions"`
	More     bool      `json:"more"`
	Problems []Problem `json:"problems"`
}

// Hit is a session's last mention of a text.
type Hit struct {
	Brief
	At      *string       `json:"at"`
	In      board.Mention `json:"in"`
	Snippet string        `json:"snippet"`
	Match   string        `json:"match"`
	Matches int           `json:"matches"`
}

// FromFound converts the result of a search.
func FromFound(f *board.Found) Found {
	hits := all(f.Hits, func(h *board.Hit) Hit {
		return Hit{briefOf(&h.Session), moment(h.At), h.In, h.Before + h.Match + h.After, h.Match, h.Count}
	})
	return Found{Schema, hits, f.More, FromProblems(f.Problems)}
}
