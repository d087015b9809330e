package monitor_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/board"
)

// instant is one moment of a recording: a machine as a real agent left it, and the truth.
type instant struct {
	name  string
	build func(t *testing.T) *machine
	want  truth
}

type truth struct {
	id       string
	standing string
	prompt   string
	pid      int
	link     board.Link
	live     int          // sessions; 0 if the recording does not say
	tokens   *board.Usage // as the model's server counted them; nil if it does not say
	also     func(t *testing.T, s *board.Session)
}

// TestContract holds every agent's reader to every recording of that agent.
func TestContract(t *testing.T) {
	instants := append(claudeInstants(t), codexInstants(t)...)
	if len(instants) < 150 {
		t.Fatalf("only %d recorded instants were found", len(instants))
	}
	for _, at := range instants {
		t.Run(at.name, func(t *testing.T) {
			t.Parallel()
			m, want := at.build(t), at.want
			b := m.list()
			s := find(t, b, want.id)
			equal(t, "state", standing(s), want.standing)
			equal(t, "prompt", promptOf(s), want.prompt)
			equal(t, "pid", s.PID, want.pid)
			equal(t, "link", s.Link, want.link)
			equal(t, "has a terminal", s.Terminal != nil, want.pid != 0)
			equal(t, "problems", b.Problems, nil)
			if want.live > 0 {
				equal(t, "live sessions", len(b.Sessions)-b.Counts().Ended, want.live)
			}
			if want.tokens != nil {
				equal(t, "tokens", counts(s.Usage), *want.tokens)
			}
			if want.also != nil {
				want.also(t, s)
			}
			for _, note := range b.Notes {
				if !strings.Contains(note.Message, "is stale") {
					t.Errorf("a real agent's files gave the note %q", note.Message)
				}
			}
			equal(t, "the sessions from a warm cache", m.list().Sessions, b.Sessions)
		})
	}
}

func recordings(t *testing.T, pattern string) []string {
	t.Helper()
	found, err := filepath.Glob(filepath.Join("testdata", pattern, "*"))
	check(t, err)
	return found
}

func readJSON[T any](t *testing.T, path string) (value T) {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	check(t, json.Unmarshal(data, &value))
	return value
}
