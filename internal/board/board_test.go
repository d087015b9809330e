package board

import (
	"cmp"
	"errors"
	"strings"
	"testing"
	"time"
)

func TestFind(t *testing.T) {
	b := &Board{Sessions: []Session{
		{ID: "claude:dead", Agent: "claude", State: Ended, Project: "web", Name: "gone"},
		{ID: "claude:ab12", Agent: "claude", State: Idle, PID: 10, Project: "api", Name: "cd34"},
		{ID: "claude:ab56", Agent: "claude", State: Working, PID: 20, Project: "api", Name: "10"},
		{ID: "codex:cd34", Agent: "codex", State: Waiting, PID: 30, Project: "20"},
		{ID: "codex:cd34@40", Agent: "codex", State: Idle, PID: 40, Project: "web"},
		{ID: "codex:ef78", Agent: "codex", State: Unknown, Project: "ab1"},
	}}
	for _, tc := range []struct{ why, name, want string }{
		{"id, though another begins with it", "codex:cd34", "codex:cd34"},
		{"id before name", "cd34", "codex:cd34"},
		{"name before pid", "10", "claude:ab56"},
		{"pid before project", "20", "claude:ab56"},
		{"project before prefix", "ab1", "codex:ef78"},
		{"the id it had at first", "codex:pid-30", "codex:cd34"},
		{"prefix", "ab5", "claude:ab56"},
		{"prefix with the agent", "codex:e", "codex:ef78"},
		{"suffix", "78", "codex:ef78"},
		{"live before ended", "web", "codex:cd34@40"},
		{"ended", "gone", "claude:dead"},
		{"two in a project", "api", "ambiguous: claude:ab12 claude:ab56"},
		{"two with a prefix", "cd", "ambiguous: codex:cd34 codex:cd34@40"},
		{"middle of an id", "b5", "none"},
		{"another agent's pid", "claude:pid-30", "none"},
		{"unknown pid", "codex:pid-0", "none"},
		{"empty", "", "none"},
	} {
		var got string
		s, err := b.Find(tc.name)
		switch ambiguous, ok := errors.AsType[*AmbiguousError](err); {
		case ok:
			got = "ambiguous:"
			for _, match := range ambiguous.Matches {
				if strings.Contains(err.Error(), match.ID) {
					got += " " + match.ID
				}
			}
		case errors.Is(err, ErrNoSession):
			got = "none"
		default:
			got = s.ID
		}
		if got != tc.want {
			t.Errorf("%s: Find(%q) = %s, want %s", tc.why, tc.name, got, tc.want)
		}
	}
}

func TestCompare(t *testing.T) {
	early, late := time.Unix(100, 0), time.Unix(200, 0)
	ordered := []Session{
		{State: Waiting, Since: early},
		{State: Waiting, Since: late, Unseen: true},
		{State: Ended, Since: late, Unseen: true},
		{State: Idle, Since: early, Unseen: true},
		{State: Working, Since: late},
		{State: Working, Since: early},
		{State: Idle, Since: late, ID: "a"},
		{State: Idle, Since: late, ID: "b"},
		{State: Idle},
		{State: Unknown, Since: late},
		{State: Ended, Since: late},
	}
	for i := range ordered {
		for j := range ordered {
			if got, want := Compare(&ordered[i], &ordered[j]), cmp.Compare(i, j); got != want {
				t.Errorf("Compare(row %d, row %d) = %d, want %d", i, j, got, want)
			}
		}
	}
}

func TestFilterLeavesTheBoardAlone(t *testing.T) {
	b := &Board{Sessions: []Session{{State: Ended}, {State: Waiting}, {State: Working}, {State: Idle}, {State: Idle}, {State: Unknown}}}
	live := b.Filter(func(s *Session) bool { return s.State != Ended })
	if live.Counts() != (Counts{1, 1, 2, 1, 0}) || b.Counts() != (Counts{1, 1, 2, 1, 1}) {
		t.Errorf("filtered %+v, from %+v", live.Counts(), b.Counts())
	}
}

func TestAdviceKeepsAnIDOneWord(t *testing.T) {
	for id, want := range map[string]string{"gpu/bot:a-1": "flocktop jump gpu/bot:a-1", "gpu/a; touch $(x)": "flocktop jump 'gpu/a; touch $(x)'"} {
		if got := Advice("jump", id); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
