package wire

import (
	"path/filepath"
	"testing"

	"github.com/flocktop/flocktop/internal/board"
)

func TestRingLocationsAndOtherAgents(t *testing.T) {
	home := filepath.FromSlash("/home/user")
	for _, c := range []struct {
		session                          board.Session
		provider, source, location, kind string
	}{
		{
			board.Session{ID: "codex:1", Agent: "codex", State: board.Waiting, Reason: board.Plan, Terminal: &board.Terminal{Kind: "tmux", Location: "work:2.0"}},
			"codex", "codex", "work:2.0", "plan",
		},
		{
			board.Session{ID: "mine:1", Agent: "mine", State: board.Waiting, Reason: board.Error, Cwd: filepath.Join(home, "api")},
			"mine", "hook", filepath.Join("~", "api"), "idle",
		},
		{board.Session{ID: "mine:pid-1", Agent: "mine", Cwd: home + "2"}, "mine", "proc", home + "2", ""},
	} {
		got := ToRing(&board.Board{Sessions: []board.Session{c.session}}, home, map[string]RingAgent{"codex": {Provider: "codex", Source: "codex"}}).Sessions[0]
		if got.SessionID != c.session.ID || got.Provider != c.provider || got.Source != c.source || got.Location != c.location ||
			got.WaitingKind != c.kind || (got.TmuxTarget != nil) != (c.session.Terminal != nil) {
			t.Errorf("%s became %+v", c.session.ID, got)
		}
	}
}
