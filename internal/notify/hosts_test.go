package notify

import (
	"slices"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// on puts a scene's sessions on another host, with leftovers of these pids.
func (s scene) on(reach board.Reach, pids ...int) scene {
	s.hosts, s.sessions, s.leftovers = []board.Host{{Name: "gpu", Reach: reach}}, slices.Clone(s.sessions), []board.Leftover{}
	stale := reach != board.Connected
	for i := range s.sessions {
		far := &s.sessions[i]
		far.ID, far.Host, far.Remote, far.Stale = "gpu/"+far.ID, "gpu", true, stale
	}
	for _, pid := range pids {
		s.leftovers = append(s.leftovers, board.Leftover{Host: "gpu", Stale: stale, Processes: []board.Process{{PID: pid, Remote: "gpu"}}})
	}
	return s
}

func TestAHostThatReconnectsIsNoNews(t *testing.T) {
	const up, down, starting = board.Connected, board.Unreachable, board.Connecting
	x, y, first := asks("a", "x", 0), asks("a", "y", 50), "0.3 waiting gpu/a:x"
	for name, c := range map[string]struct {
		scenes []scene
		want   []string
	}{
		"a long cut":            {[]scene{from(0, x).on(up), from(5, x).on(down), from(9000, x).on(up)}, []string{first, "9000 reminder gpu/a:x"}},
		"no reminder while cut": {[]scene{from(0, x).on(up), from(5, x).on(down)}, []string{first}},
		"answered meanwhile":    {[]scene{from(0, x).on(up), from(5, x).on(down), from(60).on(up)}, []string{first, "61 withdrawn"}},
		"asked anew meanwhile":  {[]scene{from(0, x).on(up), from(5, x).on(down), from(60, y).on(up), from(70, y).on(down)}, []string{first, "60 withdrawn", "60.3 waiting gpu/a:y"}},
		"another sender takes over, and then one with the host": {
			[]scene{from(0, x).on(up), from(5), from(20).on(starting), from(25, x).on(up), from(30, x).on(down)}, []string{first},
		},
		"old leftovers, then a new one": {[]scene{from(0).on(starting), from(1).on(up, 7), from(20).on(down, 7), from(40).on(up, 7, 8)}, []string{"43 leftover"}},
	} {
		if got := play(t, rules{reminders: []time.Duration{100 * time.Second}, leftovers: true}, c.scenes); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnAlertNamesTheHostAndNoneOfItsSockets(t *testing.T) {
	s := from(0, asks("api", "x", 0)).on(board.Connected).sessions[0]
	s.Terminal = &board.Terminal{Kind: "tmux", Address: "/tmp/tmux-1000/default"}
	if a := waitAlert(Waiting, "", &s, 0); a.Title != "gpu/api needs permission" || a.Subjects[0].Tmux != "" {
		t.Errorf("got %+v", a)
	}
}
