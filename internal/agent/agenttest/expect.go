package agenttest

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/flocktop/flocktop/internal/board"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test, and lets it go on, if two values differ.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Find returns the session that has this name or id.
func Find(t testing.TB, b *board.Board, name string) *board.Session {
	t.Helper()
	s, err := b.Find(name)
	if err != nil {
		t.Fatalf("%v, among %q; problems: %v", err, Standings(b), b.Problems)
	}
	return s
}

// Standing is a session's state in a word or two: "waiting/permission".
func Standing(s *board.Session) string {
	return strings.TrimSuffix(string(s.State)+"/"+string(s.Reason), "/")
}

// Standings is the Standing of every session, by id.
func Standings(b *board.Board) map[string]string {
	states := map[string]string{}
	for i := range b.Sessions {
		states[b.Sessions[i].ID] = Standing(&b.Sessions[i])
	}
	return states
}

// Prompt is the text of a session's prompt, or "".
func Prompt(s *board.Session) string {
	if s.Prompt == nil {
		return ""
	}
	return s.Prompt.Text
}

// Counts is the four token counts alone.
func Counts(u *board.Usage) board.Usage {
	if u == nil {
		return board.Usage{}
	}
	return board.Usage{Input: u.Input, CacheWrite: u.CacheWrite, CacheRead: u.CacheRead, Output: u.Output}
}

// Mentions fails the test unless one of these problems or notes has some words.
func Mentions(t testing.TB, problems []board.Problem, words string) {
	t.Helper()
	if !slices.ContainsFunc(problems, func(p board.Problem) bool { return strings.Contains(p.Message, words) }) {
		t.Errorf("nothing mentions %q in %v", words, problems)
	}
}
