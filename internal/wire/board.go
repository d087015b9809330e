package wire

import "github.com/flocktop/flocktop/internal/board"

// Board is what `list --json` and `watch --json` print.
type Board struct {
	Schema      int        `json:"schema"`
	GeneratedAt *string    `json:"generated_at"`
	Counts      Counts     `json:"counts"`
	Sessions    []Session  `json:"sessions"`
	Leftovers   []Leftover `json:"leftovers"`
	Limits      []Limit    `json:"limits"`
	Problems    []Problem  `json:"problems"`
	Hosts       []Host     `json:"hosts"`
}

// Counts covers the sessions listed.
type Counts struct {
	Waiting int `json:"waiting"`
	Working int `json:"working"`
	Idle    int `json:"idle"`
	Unknown int `json:"unknown"`
	Ended   int `json:"ended"`
}

// Problem is something that could not be read.
type Problem struct {
	Host    string `json:"host"`
	Source  string `json:"source"`
	Message string `json:"message"`
}

// Place is somewhere that sessions were looked for.
type Place struct {
	Source string  `json:"source"`
	Path   *string `json:"path"`
	Found  bool    `json:"found"`
	Detail string  `json:"detail"`
}

// FromBoard converts a board.
func FromBoard(b *board.Board) Board {
	return Board{
		Schema: Schema, GeneratedAt: moment(b.At), Counts: Counts(b.Counts()),
		Sessions: all(b.Sessions, fromSession), Leftovers: FromLeftovers(b.Offered()), Problems: FromProblems(b.Problems), Hosts: FromHosts(b.Hosts),
		Limits: FromLimits(b.Limits),
	}
}

// FromProblems converts problems or notes.
func FromProblems(problems []board.Problem) []Problem {
	return all(problems, func(p *board.Problem) Problem { return Problem(*p) })
}

// FromPlaces converts places.
func FromPlaces(places []board.Place) []Place {
	return all(places, func(p *board.Place) Place { return Place{p.Source, known(p.Path), p.Found, p.Detail} })
}
